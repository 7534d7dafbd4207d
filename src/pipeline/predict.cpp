#include "pipeline/predict.h"

#include <fmt/core.h>

#include <set>

#include "base/error.h"
#include "compile/interpreter.h"
#include "data/load.h"
#include "data/signal/unit_conversion.h"
#include "data/text/names.h"
#include "pipeline/rule_events.h"
#include "pipeline/scoring.h"
#include "pipeline/window_problem.h"

namespace motesmith {
namespace {

// Windows in one run of a device, which bounds its time and our memory.
constexpr size_t kWindowsAtOnce = 512;

using Runner = std::function<std::vector<Bytes>(const std::vector<Bytes>& windows)>;

Runner host_runner(const Shipment& shipment) {
  return
      [host = std::make_shared<Interpreter>(compile(shipment.program))](const std::vector<Bytes>& windows) {
        std::vector<Bytes> outputs;
        for (const Bytes& window : windows) {
          host->call(kRunEntry, window.data());
          outputs.push_back(to_bytes(host->output()));
        }
        return outputs;
      };
}

Runner device_runner(Device* device, const Setup& setup, const Shipment& shipment) {
  return [device, sources = export_c(shipment.program,
                                     export_options(setup, shipment.program, shipment.window.stride))](
             const std::vector<Bytes>& windows) {
    return run_proven(*device, sources, {.windows = windows}).window_outputs;
  };
}

void warn_of_short(const Dataset& data, const std::vector<Window>& windows,
                   std::vector<std::string>& warnings) {
  std::set<int> used;
  for (const Window& window : windows) used.insert(data.segments[window.segment].recording);
  std::vector<std::string> names;
  for (int recording = 0; recording < std::ssize(data.recordings); ++recording) {
    if (!used.contains(recording)) names.push_back(data.recordings[recording].name);
  }
  if (!names.empty()) warnings.push_back("too short for the model's window: " + first_few(names));
}

void warn_of_ranges(const Setup& setup, Predictions& found) {
  int64_t count = 0;
  std::set<std::string> strays;
  for (const Prediction& window : found.windows) {
    count += window.out_of_range.empty() ? 0 : 1;
    strays.insert(window.out_of_range.begin(), window.out_of_range.end());
  }
  std::vector<std::string> ranges;
  for (size_t channel = 0; channel < setup.input_ranges.size(); ++channel) {
    const auto [low, high] = setup.input_ranges[channel];
    if (strays.contains(setup.channels.at(channel)))
      ranges.push_back(fmt::format("{} from {:.12g} to {:.12g}", setup.channels[channel], low, high));
  }
  if (count == 0) return;
  found.warnings.push_back(
      fmt::format("readings are outside the valid range in {} of {}, whose results may be wrong: {}", count,
                  counted(std::ssize(found.windows), "window"), first_few(ranges)));
}

}  // namespace

void refuse_short(const fs::path& file, WindowShape window) {
  throw InputError(file.string(),
                   fmt::format("it has no unbroken run of {} samples, the model's window", window.length),
                   "Give a longer recording.");
}

Predictions predict_files(const Setup& setup, const Shipment& shipment, const std::vector<fs::path>& files,
                          const DataOptions& reading, Device* device, bool explains) {
  const bool streams = shipment.program.has(kFollowEntry);
  Runner run;
  if (!streams) run = device ? device_runner(device, setup, shipment) : host_runner(shipment);
  const auto rules = streams ? std::make_unique<RuleEvents>(setup, shipment, device, explains) : nullptr;
  Predictions found;
  std::set<fs::path> joined;
  for (const fs::path& file : files) {
    if (joined.contains(fs::weakly_canonical(file))) continue;
    Dataset data = load_for_prediction(file, reading, setup.channels, setup.rate_hz, &joined);
    convert_units(data, setup.units, "the model");
    check_count_range(data, setup.count_scales);
    found.warnings.insert(found.warnings.end(), data.warnings.begin(), data.warnings.end());
    const std::vector<Window> windows = cut_windows(data, shipment.window, Split::train);
    if (windows.empty()) refuse_short(file, shipment.window);
    warn_of_short(data, windows, found.warnings);
    const size_t first = found.windows.size();
    for (const Window& window : windows) {
      const Segment& segment = data.segments[window.segment];
      Prediction& prediction = found.windows.emplace_back(
          Prediction{data.recordings[segment.recording].name, segment.first_row + window.offset});
      if (setup.rate_hz > 0) prediction.start_s = segment.start_s + window.offset / setup.rate_hz;
      for (const int channel :
           channels_out_of_range(setup.input_ranges, data, segment, window.offset, shipment.window.length))
        prediction.out_of_range.push_back(setup.channels.at(channel));
    }
    for (size_t at = 0, end = 0; at < windows.size(); at = end) {
      end = streams ? std::ranges::upper_bound(windows, windows[at].segment, {}, &Window::segment) -
                          windows.begin()
                    : std::min(at + kWindowsAtOnce, windows.size());
      const std::span<Prediction> part = std::span(found.windows).subspan(first + at, end - at);
      if (streams) {
        const Segment& segment = data.segments[windows[at].segment];
        rules->run(program_input(data, segment, 0, segment.rows, setup.count_scales), part, found.events);
        continue;
      }
      std::vector<Bytes> inputs;
      for (size_t i = at; i < end; ++i)
        inputs.push_back(program_input(data, windows[i], shipment.window.length, setup.count_scales));
      const std::vector<Bytes> outputs = run(inputs);
      for (size_t i = 0; i < part.size(); ++i) part[i].outputs = from_bytes<float>(outputs[i]);
    }
  }
  for (Prediction& prediction : found.windows) {
    if (!has_targets(setup.kind))
      prediction.label = setup.labels.at(answer_of(setup.kind, prediction.outputs));
  }
  warn_of_ranges(setup, found);
  return found;
}

}  // namespace motesmith
