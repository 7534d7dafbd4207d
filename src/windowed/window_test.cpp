#include "windowed/window_test.h"

#include <algorithm>
#include <map>
#include "problem/part_score.h"
#include "windowed/constraints/constraint_scoring.h"
#include "windowed/training/sentinels.h"

namespace motesmith {
namespace {

constexpr size_t kMostScoredRecordings = 200;

// The scores of each group or, where the data names none, of each recording.
void add_subjects(const OutputHead& head, const TestedWindows& tested, TestResult& test) {
  const Dataset& data = tested.data;
  if (data.mixing) return;
  const bool has_groups = !data.groups.empty();
  std::map<int, Rows> subjects;
  for (int row = 0; row < std::ssize(tested.windows); ++row) {
    const Segment& segment = data.segments[tested.windows[row].segment];
    if (const int subject = has_groups ? segment.group : segment.recording; subject >= 0)
      subjects[subject].push_back(row);
  }
  if (!has_groups && (subjects.size() < 2 || subjects.size() > kMostScoredRecordings ||
                      subjects.size() == tested.windows.size()))
    return;
  for (const auto& [subject, rows] : subjects) {
    test.parts[has_groups ? "group" : "recording"].push_back(
        part_score(has_groups ? data.groups[subject] : data.recordings[subject].name, rows.size(),
                   head.part_measures(tested.outcomes.of_rows(rows))));
  }
}

// It answers with the training data's mean targets, or the share of each label.
Baseline constant_baseline(const WindowProblem& problem, const TestedWindows& tested) {
  const OutputHead& head = *problem.head;
  const Truths known =
      head.truths(problem.data, cut_windows(problem.data, tested.shape, Split::train), tested.shape.length);
  const size_t width = tested.outcomes.width();
  std::vector<double> sums(width);
  for (size_t i = 0; i < known.values.size(); ++i) sums[i % width] += known.values[i];
  for (size_t row = 0; head.traits.picks_one_class && row < known.labels.size(); ++row)
    ++sums[known.labels[row]];
  const auto answered = [&](const Truths& truths) {
    Outcomes outcomes{std::vector<float>(truths.labels.size() * width), truths};
    for (size_t i = 0; i < outcomes.outputs.size(); ++i)
      outcomes.outputs[i] = static_cast<float>(sums[i % width] / static_cast<double>(known.labels.size()));
    return outcomes;
  };
  // With only normal windows there is no AUC, and a constant's is always a half.
  const double score =
      head.traits.is_one_class ? 0.5 : head.score(answered(known), problem.task.window_metric);
  return {kConstantBaseline, score,
          head.figures(answered(tested.outcomes.truths), problem.data, tested.windows)};
}

TestResult window_scores(const WindowProblem& problem, const Deployment& deployment,
                         const std::vector<Window>& windows) {
  const Dataset& data = problem.data;
  const OutputHead& head = *problem.head;
  const int length = deployment.window.length;
  const Outcomes outcomes{run_windows(deployment.program, problem, data.segments, windows, length),
                          head.truths(data, windows, length)};
  const std::vector<std::string> labels = problem.setup().program.value().labels;
  TestResult test{.windows = static_cast<int>(windows.size()),
                  .figures = head.figures(outcomes, data, windows),
                  .confusion = head.confusion(outcomes, labels.size()),
                  .units = independent_units_of(data, windows)};
  const TestedWindows tested{data, deployment.window, windows, outcomes, labels};
  add_subjects(head, tested, test);
  head.add_test_results(problem.task, tested, test);
  if (problem.task.metric == problem.task.window_metric)
    test.baselines.push_back(constant_baseline(problem, tested));
  test.figures.merge(constraint_figures(problem, deployment, windows, outcomes));
  return test;
}

}  // namespace

TestRun test_windowed(const WindowProblem& problem, const Deployment& deployment, int64_t device_runs) {
  const Dataset& data = problem.data;
  const auto [length, stride] = deployment.window;
  const std::vector<float>& scales = problem.recipe.count_scales();
  const std::vector<Window> windows = scorable_test_windows(problem, deployment.window);
  TestRun run;
  if (problem.postprocessor->keeps_window_scores())
    run.test_result = window_scores(problem, deployment, windows);
  problem.postprocessor->test(problem, deployment, run.test_result);

  // A postprocessor's steps and sliding ones show only in a stream, which then gets half of the device's
  // time.
  const bool needs_stream = deployment.program.has(kFollowEntry) || slides(deployment.program);
  const int64_t count = std::min(needs_stream ? (device_runs + 1) / 2 : device_runs, std::ssize(windows));
  for (int64_t i = 0; i < count; ++i)
    run.workload.windows.push_back(program_input(data, windows[i * windows.size() / count], length, scales));
  run.test_result.device_windows = static_cast<int>(count);
  if (!deployment.program.has(kPushEntry)) return run;
  std::vector<Segment> streams = data.streams;
  std::erase_if(streams, [](const Segment& stream) { return !stream.test; });
  Segment stream = needs_stream && !streams.empty() ? std::ranges::max(streams, {}, &Segment::rows)
                                                    : data.segments[windows[0].segment];
  // It runs to at least a second result, which reuses what the first left in the state.
  stream.rows =
      static_cast<int>(std::min<int64_t>(stream.rows, length + stride * (needs_stream ? count : 1)));
  run.workload.stream = program_input(data, stream, 0, stream.rows, scales);
  run.workload.fixes = problem.postprocessor->fixes(problem, stream);
  return run;
}

}  // namespace motesmith
