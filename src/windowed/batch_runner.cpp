#include "windowed/batch_runner.h"

#include "base/cancel.h"
#include "compile/cost/cost_model.h"
#include "compile/interpreter.h"
#include "compile/lanes/lane_interpreter.h"
#include "compile/stream/slide.h"

namespace motesmith {
namespace {

// A stream must do this many times less work than whole windows do, alone or in lanes.
constexpr double kLeastStreamGain = 1.3, kLanesGain = 4;
// A stream's first window costs more than a whole one, and a search can be cancelled only between streams.
constexpr size_t kFewestStreamed = 3, kMostStreamed = 256;

Program with_all_sliding(const Graph& graph, int stride) {
  Program whole{{{kRunEntry, graph}}};
  if (stride == 0 || stride >= graph.inputs.at(0)->type.shape[0]) return whole;
  const Slider slider(graph, stride);
  const size_t steps = slider.sliding_steps().size();
  try {
    return steps == 0
               ? whole
               : with_stream_entries(with_streaming(graph, stride), slider.entries(steps, stride), stride);
  } catch (const GraphError&) {
    return whole;
  }
}

}  // namespace

BatchRunner::BatchRunner(const Graph& graph, int stride) : BatchRunner(with_all_sliding(graph, stride)) {}

BatchRunner::BatchRunner(const Program& program) : stride_(program.stride) {
  const Graph& graph = program.entry(kRunEntry).graph;
  whole_ = compile(graph, Placing::first_fit);
  cycles_ = estimated_cycles(graph, {});
  if (!slides(program)) return;

  // Rules and filters, which come after `run`, are left out.
  std::vector<Entry> entries;
  int64_t cycles = 0;
  for (const char* name : {kHopEntry, kStrideEntry, kResultEntry}) {
    if (!program.has(name)) continue;
    const Entry& entry = entries.emplace_back(program.entry(name));
    cycles += estimated_cycles(entry.graph, {}) * (entry.name == kHopEntry ? stride_ / program.hop : 1);
  }
  if (cycles * (LaneInterpreter::suits(whole_) ? kLanesGain : kLeastStreamGain) > cycles_) return;
  stream_ =
      compile(with_stream_entries(with_streaming(graph, stride_), entries, program.hop), Placing::first_fit);
  cycles_ = cycles;
}

size_t BatchRunner::streamed_count(std::span<const Window> windows) const {
  size_t count = 1;
  while (stream_ && count < std::min(windows.size(), kMostStreamed) &&
         windows[count].segment == windows[0].segment &&
         windows[count].offset == windows[count - 1].offset + stride_)
    ++count;
  return count < kFewestStreamed ? 0 : count;
}

std::vector<std::vector<float>> BatchRunner::run(std::span<const Window> windows, const SampleSource& samples,
                                                 const std::stop_token& cancel) const {
  const std::vector<TensorType>& types = whole_.routine(kRunEntry).output_types;
  std::vector<std::vector<float>> tables(types.size());
  for (size_t i = 0; i < tables.size(); ++i) tables[i].reserve(windows.size() * types[i].count());
  const auto add_row = [&](const auto& output) {
    for (size_t i = 0; i < tables.size(); ++i) {
      const auto* row = reinterpret_cast<const float*>(output(i).data());
      tables[i].insert(tables[i].end(), row, row + types[i].bytes() / sizeof(float));
    }
  };

  std::optional<Interpreter> stream, single;
  std::optional<LaneInterpreter> several;
  if (stream_) stream.emplace(*stream_);
  if (LaneInterpreter::suits(whole_)) {
    several.emplace(whole_);
  } else {
    single.emplace(whole_);
  }
  for (size_t count = 0; !windows.empty(); windows = windows.subspan(count)) {
    throw_if_cancelled(cancel);
    if (count = streamed_count(windows); count > 0) {
      stream->reset();
      stream->push(samples(windows[0], static_cast<int>(count - 1) * stride_),
                   [&] { add_row([&](size_t i) { return stream->output(i); }); });
    } else if (several) {
      count = std::min<size_t>(several->lanes(), windows.size());
      std::vector<Bytes> batch(count);
      for (size_t lane = 0; lane < count; ++lane) batch[lane] = samples(windows[lane], 0);
      several->run(batch);
      for (int lane = 0; lane < std::ssize(batch); ++lane)
        add_row([&](size_t i) { return several->output(lane, i); });
    } else {
      count = 1;
      single->call(kRunEntry, samples(windows[0], 0).data());
      add_row([&](size_t i) { return single->output(i); });
    }
  }
  return tables;
}

}  // namespace motesmith
