#include "windowed/predict.h"

#include <fmt/core.h>
#include <algorithm>

#include "base/text.h"
#include "compile/interpreter.h"
#include "data/load.h"
#include "data/signal/unit_conversion.h"
#include "data/text/names.h"
#include "deploy/stream_runner.h"
#include "task/reading.h"
#include "windowed/front_ends/program_input.h"
#include "windowed/input_ranges.h"

namespace motesmith {
namespace {

// Windows in one run of a device, which bounds its time and our memory.
constexpr size_t kWindowsAtOnce = 512;

using InputsRunner = std::function<std::vector<Bytes>(const std::vector<Bytes>& windows)>;

InputsRunner host_runner(const Deployment& deployment) {
  return
      [host = std::make_shared<Interpreter>(compile(deployment.program))](const std::vector<Bytes>& windows) {
        std::vector<Bytes> outputs;
        for (const Bytes& window : windows) {
          host->call(kRunEntry, window.data());
          outputs.push_back(to_bytes(host->output()));
        }
        return outputs;
      };
}

InputsRunner device_runner(Device* device, const Deployment& deployment) {
  return [device,
          sources = export_c(deployment.program, deployment.options)](const std::vector<Bytes>& windows) {
    return run_or_throw(*device, sources, {.windows = windows}).window_outputs;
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

void warn_of_ranges(const ProgramSetup& setup, Predictions& found) {
  int64_t count = 0;
  std::set<std::string> outside;
  for (const Prediction& window : found.windows) {
    count += window.out_of_range.empty() ? 0 : 1;
    outside.insert(window.out_of_range.begin(), window.out_of_range.end());
  }
  std::vector<std::string> ranges;
  for (size_t channel = 0; channel < setup.input_ranges.size(); ++channel) {
    const auto [low, high] = setup.input_ranges[channel];
    if (outside.contains(setup.channels.at(channel)))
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

DataOptions reading_for(const PredictRequest& request, TargetType target_type) {
  DataOptions reading = reading_from_toml(request.setup.reading, target_type);
  reading.targets_are_inputs = task_kind(request.setup.kind).is_autoregressive;
  if (!request.resamples) return reading;
  if (request.setup.rate_hz == 0)
    throw InputError("--resample", "the model's rate is not known", "Leave it out.");
  reading.resample_hz = request.setup.rate_hz;
  reading.places["data.resample_hz"] = "--resample";
  return reading;
}

Dataset load_as_trained(const ProgramSetup& setup, const DataOptions& reading, const fs::path& file,
                        std::set<fs::path>* already_read) {
  Dataset data = load_for_prediction(file, reading, setup.channels, setup.rate_hz, already_read);
  convert_units(data, setup.units, "the model");
  check_count_range(data, setup.count_scales);
  return data;
}

Predictions predict_files(const PredictRequest& request, const WindowRunner& run) {
  const ProgramSetup& setup = request.setup;
  const WindowShape shape = request.deployment.window;
  const DataOptions reading = reading_for(request);
  Predictions found;
  std::set<fs::path> already_read;
  for (const fs::path& file : request.files) {
    if (already_read.contains(fs::weakly_canonical(file))) continue;
    const Dataset data = load_as_trained(setup, reading, file, &already_read);
    found.warnings.insert(found.warnings.end(), data.warnings.begin(), data.warnings.end());
    const std::vector<Window> windows = cut_windows(data, shape, Split::train);
    if (windows.empty()) refuse_short(file, shape);
    warn_of_short(data, windows, found.warnings);
    for (const Window& window : windows) {
      const Segment& segment = data.segments[window.segment];
      Prediction& prediction = found.windows.emplace_back(
          Prediction{data.recordings[segment.recording].name, segment.first_row + window.offset});
      if (setup.rate_hz > 0) prediction.start_s = segment.start_s + window.offset / setup.rate_hz;
      for (const int channel :
           channels_out_of_range(setup.input_ranges, data, segment, window.offset, shape.length))
        prediction.out_of_range.push_back(setup.channels.at(channel));
    }
    run(data, windows, std::span(found.windows).last(windows.size()));
  }
  warn_of_ranges(setup, found);
  return found;
}

PredictionTable::PredictionTable(const ProgramSetup& setup, const OutputHead& head, const Predictions& found)
    : fields{{"labels", setup.labels}, {"predictions", Json::array()}, {"warnings", found.warnings}},
      rows{{"File", "Start"}} {
  std::ranges::copy(head.headings(setup), std::back_inserter(rows[0]));
  Json& predictions = fields["predictions"];
  for (const Prediction& one : found.windows) {
    const std::optional<int> label = head.answer(one.outputs);
    predictions.push_back({{"file", one.file},
                           {"start_s", value_or_null(one.start_s)},
                           {"start_row", one.start_row},
                           {"label", label ? Json(setup.labels.at(*label)) : Json()},
                           {"outputs", with_output_offsets(setup, one.outputs)},
                           {"out_of_range", setup.input_ranges.empty() ? Json() : Json(one.out_of_range)}});
    head.add_fields(setup, one.outputs, predictions.back());
    rows.push_back({one.file, one.start_s ? fmt::format("{:.2f} s", *one.start_s)
                                          : fmt::format("row {}", one.start_row)});
    std::ranges::copy(head.cells(setup, one.outputs), std::back_inserter(rows.back()));
  }
}

std::string PredictionTable::text(const Predictions& found) const {
  if (std::ranges::all_of(found.windows, &std::vector<std::string>::empty, &Prediction::out_of_range))
    return aligned(rows);
  TextTable wider = rows;
  wider[0].emplace_back("Out of range");
  for (size_t i = 0; i < found.windows.size(); ++i)
    wider[i + 1].push_back(join(found.windows[i].out_of_range));
  return aligned(wider);
}

api::Answer Postprocessor::predict(const PredictRequest& request, const OutputHead& head) const {
  const InputsRunner run =
      request.device ? device_runner(request.device, request.deployment) : host_runner(request.deployment);
  const Predictions found = predict_files(
      request, [&](const Dataset& data, std::span<const Window> windows, std::span<Prediction> predictions) {
        for (size_t first = 0; first < windows.size(); first += kWindowsAtOnce) {
          std::vector<Bytes> inputs(std::min(kWindowsAtOnce, windows.size() - first));
          for (size_t i = 0; i < inputs.size(); ++i)
            inputs[i] = program_input(data, windows[first + i], request.deployment.window.length,
                                      request.setup.count_scales);
          const std::vector<Bytes> outputs = run(inputs);
          for (size_t i = 0; i < inputs.size(); ++i)
            predictions[first + i].outputs = from_bytes<float>(outputs[i]);
        }
      });
  const PredictionTable table(request.setup, head, found);
  return answer(table.fields, table.text(found), found.warnings);
}

}  // namespace motesmith
