#include "windowed/training/held_out_streams.h"

#include <algorithm>
#include <map>

namespace motesmith {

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
  auto [rows, tables] = features.streamed(candidate, streams.timeline.windows, cancel);
  if (const Value& signals = candidate.conditions.signals) {
    streams.signals = features.streamed(candidate, signals, streams.timeline.windows, cancel);
    rows.context_width = signals->type.count();
    rows.contexts = streams.signals->data();
  }
  std::vector<std::vector<int>> by_fold(folds.size());
  for (const Window& window : streams.timeline.windows) {
    by_fold[fold_of_unit.at(data.streams[window.segment].unit)].push_back(
        static_cast<int>(streams.folds.size()));
    streams.folds.push_back(fold_of_unit.at(data.streams[window.segment].unit));
  }
  const size_t width = models[0].outputs[0]->type.count();
  streams.outputs.resize(streams.folds.size() * width);
  for (size_t fold = 0; fold < folds.size(); ++fold) {
    const std::vector<float> outputs = run_model(models[fold], rows, by_fold[fold], cancel);
    for (size_t i = 0; i < by_fold[fold].size(); ++i)
      std::copy_n(&outputs[i * width], width, &streams.outputs[by_fold[fold][i] * width]);
  }
  return streams;
}

}  // namespace motesmith
