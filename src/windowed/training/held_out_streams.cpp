#include "windowed/training/held_out_streams.h"

#include <algorithm>
#include <map>

#include "compile/cost/cost_model.h"
#include "windowed/batch_runner.h"
#include "windowed/front_ends/program_input.h"

namespace motesmith {
namespace {

// Where most of a model's work slides, it is quicker to stream the samples through the features and the model
// than to run the model on each window's cached features.
std::optional<BatchRunner> sliding_runner(const Candidate& candidate, const Graph& model) {
  if (!candidate.streams || model.inputs.size() > 1) return std::nullopt;
  BatchRunner runner(chain(candidate.features, model), candidate.window.stride);
  return runner.cycles() < estimated_cycles(model, {}) ? std::optional(std::move(runner)) : std::nullopt;
}

// Mixed streams are long, so all the trials of one front end share their bands.
std::optional<std::vector<float>> outputs_from_bands(const WindowProblem& problem, const Candidate& candidate,
                                                     const Graph& model, std::vector<Window> windows,
                                                     const std::stop_token& cancel) {
  const Dataset& data = problem.data;
  const std::optional<BandStage> stage = data.mixing ? BandStage::of(candidate.features) : std::nullopt;
  if (!stage || candidate.window.stride % stage->step_rows() != 0) return std::nullopt;
  const int step = stage->step_rows();
  for (Window& window : windows) window.offset /= step;
  const auto bands = [&](Window from, int more_frames) {
    const Table logs =
        problem.features->recording_bands(*stage, {data.streams[from.segment].recording}, cancel)[0];
    const size_t width = stage->width();
    return stage->input_of(
        std::span(*logs).subspan(from.offset * width, (stage->frames() + more_frames) * width));
  };
  return BatchRunner(chain(stage->rest(), model), candidate.window.stride / step)
      .run(windows, bands, cancel)[0];
}

}  // namespace

HeldOutStreams held_out_streams(const WindowProblem& problem, const Candidate& candidate,
                                const std::vector<Window>& windows, const std::vector<Fold>& folds,
                                const std::vector<Graph>& models, const std::stop_token& cancel) {
  const Dataset& data = problem.data;
  FeatureCache& features = *problem.features;
  std::map<int, int> fold_of_unit;
  for (int fold = 0; fold < std::ssize(folds); ++fold) {
    for (const int row : folds[fold].held_out) fold_of_unit[data.segments[windows[row].segment].unit] = fold;
    // No fold learns from a unit that has only anomalies.
    for (const int row : folds[fold].scored)
      fold_of_unit.emplace(data.segments[windows[row].segment].unit, fold);
  }
  HeldOutStreams streams{{data, candidate.window, problem.task.rules.tolerance_s, [&](const Segment& stream) {
                            return !stream.test && fold_of_unit.contains(stream.unit);
                          }}};
  const Value& signals = candidate.conditions.signals;
  if (signals) streams.signals = features.streamed(candidate, signals, streams.timeline.windows, cancel);
  std::optional<FeatureRows> cached;
  const auto outputs_of = [&](const Graph& model, const std::vector<int>& rows) {
    std::vector<Window> chosen(rows.size());
    std::ranges::transform(rows, chosen.begin(), [&](int row) { return streams.timeline.windows[row]; });
    if (auto outputs = outputs_from_bands(problem, candidate, model, chosen, cancel))
      return *std::move(outputs);
    if (const std::optional<BatchRunner> runner = sliding_runner(candidate, model)) {
      const auto samples = [&](Window from, int more_rows) {
        const std::span readings(data.row(data.streams[from.segment], from.offset),
                                 (candidate.window.length + more_rows) * data.channels.size());
        return front_end_input(readings, data.medium, problem.recipe.count_scales());
      };
      return runner->run(chosen, samples, cancel)[0];
    }
    if (!cached) cached = features.streamed(candidate, streams.timeline.windows, cancel);
    if (signals) {
      cached->data.context_width = signals->type.count();
      cached->data.contexts = streams.signals->data();
    }
    return run_model(model, cached->data, rows, cancel);
  };
  std::vector<std::vector<int>> by_fold(folds.size());
  for (const Window& window : streams.timeline.windows) {
    by_fold[fold_of_unit.at(data.streams[window.segment].unit)].push_back(
        static_cast<int>(streams.folds.size()));
    streams.folds.push_back(fold_of_unit.at(data.streams[window.segment].unit));
  }
  const size_t width = models[0].outputs[0]->type.count();
  streams.outputs.resize(streams.folds.size() * width);
  for (size_t fold = 0; fold < folds.size(); ++fold) {
    const std::vector<float> outputs = outputs_of(models[fold], by_fold[fold]);
    for (size_t i = 0; i < by_fold[fold].size(); ++i)
      std::copy_n(&outputs[i * width], width, &streams.outputs[by_fold[fold][i] * width]);
  }
  return streams;
}

}  // namespace motesmith
