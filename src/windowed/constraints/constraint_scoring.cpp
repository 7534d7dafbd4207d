#include "windowed/constraints/constraint_scoring.h"

#include <cmath>

#include "compile/executable.h"
#include "windowed/constraints/robustness.h"
#include "windowed/training/timeline.h"

namespace motesmith {
namespace {

using Figures = std::map<std::string, Figure>;

constexpr double kKnownKept = 0.95;
// Rounded logits tie often, and a window that ties with the threshold must pass it.
constexpr float kTieBreak = 1e-3F;

double share_of(std::span<const int> rows, const std::function<bool(int)>& is_counted,
                const std::function<bool(int)>& holds) {
  const auto both = std::ranges::count_if(rows, [&](int row) { return is_counted(row) && holds(row); });
  return static_cast<double>(both) / static_cast<double>(std::ranges::count_if(rows, is_counted));
}

Figures violation_figures(const WindowProblem& problem, const Deployment& deployment,
                          std::vector<Window> windows, std::vector<float> outputs) {
  const Dataset& data = problem.data;
  const int length = deployment.window.length;
  const Value& input = deployment.trained.entry(kRunEntry).graph.inputs[0];
  const ConstraintGraphs conditions = problem.recipe.constraints().conditions(
      data.offsets.empty() ? input : ops::input("window", floats(input->type.shape)),
      data.rate_hz > 0 ? deployment.window.stride / data.rate_hz : 0);
  const std::vector<Segment>& segments = conditions.keep_state ? data.streams : data.segments;
  if (conditions.keep_state) {
    windows = cut_windows(segments, deployment.window, Split::test);
    outputs = run_windows(deployment.program, problem, segments, windows, length);
  }
  std::vector<float> signals;
  if (conditions.signals)
    signals = run_windows(
        {{{kRunEntry, ops::with_offsets({{conditions.window}, {conditions.signals}}, data.offsets)}}},
        problem, segments, windows, length);
  return figures_by(violation_measurer(problem.task, conditions, windows, outputs, signals.data()), segments,
                    windows);
}

Figures operating_figures(const Outcomes& outcomes, int label, std::span<const Segment> segments,
                          std::span<const Window> windows) {
  const auto is_its = [&](int row) { return outcomes.truths.labels[row] == label; };
  const auto fires = [&](int row) { return most_probable(outcomes.of(row)) == label; };
  const auto measure = [&](std::span<const int> rows) {
    return Measures{{"recall", share_of(rows, is_its, fires)},
                    {"false_positive_rate", share_of(rows, std::not_fn(is_its), fires)}};
  };
  return figures_by(measure, segments, windows,
                    {{"recall", share_among(windows.size(), is_its)},
                     {"false_positive_rate", share_among(windows.size(), std::not_fn(is_its))}});
}

// Over the test windows of the classes, and those of no class.
Figures unknown_figures(const WindowProblem& problem, const Deployment& deployment,
                        std::vector<Window> windows, Outcomes outcomes) {
  std::vector<Segment> segments = problem.data.segments;
  std::vector<Window> unknown = cut_windows(problem.data.out_of_distribution, deployment.window, Split::test);
  outcomes.append({run_windows(deployment.program, problem, problem.data.out_of_distribution, unknown,
                               deployment.window.length),
                   {std::vector(unknown.size(), -1)}});
  for (const Window& window : unknown)
    windows.push_back({window.segment + static_cast<int>(segments.size()), window.offset});
  std::ranges::copy(problem.data.out_of_distribution, std::back_inserter(segments));

  const auto classes = [&](int row) { return outcomes.of(row).first(outcomes.width() - 1); };
  const auto is_known = [&](int row) { return outcomes.truths.labels[row] >= 0; };
  const auto is_refused = [&](int row) { return outcomes.of(row).back() > std::ranges::max(classes(row)); };
  const auto is_right = [&](int row) { return most_probable(classes(row)) == outcomes.truths.labels[row]; };
  const auto measure = [&](std::span<const int> rows) {
    ScoreSeparation confidence;
    for (const int row : rows)
      confidence.add(is_known(row), -outcomes.of(row).back() / std::ranges::max(classes(row)));
    return Measures{{"known_refused", share_of(rows, is_known, is_refused)},
                    {"known_accuracy", share_of(rows, is_known, is_right)},
                    {"unknown_recall", share_of(rows, std::not_fn(is_known), is_refused)},
                    {"unknown_auc", confidence.auc()},
                    {"unknown_fpr95", confidence.false_positive_rate(kKnownKept)}};
  };
  const Sampling known = share_among(windows.size(), is_known),
                 both = share_between(windows.size(), is_known);
  return figures_by(measure, segments, windows,
                    {{"known_refused", known},
                     {"known_accuracy", known},
                     {"unknown_recall", share_among(windows.size(), std::not_fn(is_known))},
                     {"unknown_auc", both},
                     {"unknown_fpr95", both}});
}

ScoreSeparation leads_of(const Outcomes& outcomes, std::span<const int> rows, int label, size_t classes) {
  ScoreSeparation leads;
  for (const int row : rows)
    leads.add(outcomes.truths.labels[row] == label, lead_of(outcomes.of(row).first(classes), label));
  return leads;
}

}  // namespace

Measurer violation_measurer(const Task& task, const ConstraintGraphs& conditions,
                            std::span<const Window> windows, std::span<const float> outputs,
                            const float* signals) {
  // Before its threshold is set, a classifier never answers "unknown".
  const Value given = ops::input("outputs", floats({static_cast<int>(outputs.size() / windows.size())}));
  std::vector<Value> inputs = conditions.truths.inputs, filled = inputs;
  filled[0] = padded_to(given, inputs[0]->type.count());
  inputs[0] = given;
  const std::vector<float> truths = follow_over(
      windows, {inputs, {ops::concat(outputs_for(conditions.truths, filled))}}, {outputs.data(), signals});
  return [truths, &rules = task.constraints.rules](std::span<const int> rows) {
    Measures shares;
    for (size_t i = 0; i < rules.size(); ++i)
      shares[rules[i].measure()] = share_of(
          rows, [](int) { return true; }, [&](int row) { return truths[row * rules.size() + i] == 0; });
    return shares;
  };
}

float lead_of(std::span<const float> probabilities, int label) {
  constexpr float kLeast = 1e-37F;
  float runner_up = kLeast;
  for (int i = 0; i < std::ssize(probabilities); ++i)
    runner_up = i == label ? runner_up : std::max(runner_up, probabilities[i]);
  // It is rounded to steps far finer than those of an int8 logit, and far coarser than the softmax's errors,
  // so that equal logits tie.
  return std::round(4096 * (std::log(std::max(probabilities[label], kLeast)) - std::log(runner_up))) / 4096;
}

Measurer ranking_measurer(const WindowProblem& problem, const Outcomes& outcomes) {
  return [&](std::span<const int> rows) {
    const std::vector<int>& labels = problem.recipe.constraints().ranked_labels();
    Measures measures;
    for (const int label : labels) {
      ScoreSeparation leads = leads_of(outcomes, rows, label, problem.data.labels.size());
      measures[kAuc] += leads.auc() / static_cast<double>(labels.size());
      if (const auto recall = problem.task.constraints.auc->recall)
        measures[kFprAtRecall] = leads.false_positive_rate(*recall);
    }
    return measures;
  };
}

float threshold_for(const OutputHead& head, const Decision& decision, const Outcomes& outcomes) {
  if (decision.threshold != Decision::Threshold::recall) return head.threshold(outcomes, decision.share);
  ScoreSeparation leads;
  for (size_t row = 0; row < outcomes.count(); ++row)
    leads.add(outcomes.truths.labels[row] == decision.label, lead_of(outcomes.of(row), decision.label));
  const float level = leads.level(1 - decision.share);
  return std::isnan(level) ? 0 : level - kTieBreak;
}

Outcomes at_operating_point(const OutputHead& head, const Decision& decision, Outcomes outcomes) {
  if (decision.threshold != Decision::Threshold::recall) return outcomes;
  const float level = threshold_for(head, decision, outcomes);
  for (size_t row = 0; row < outcomes.count(); ++row)
    outcomes.outputs[row * outcomes.width() + decision.label] =
        lead_of(outcomes.of(row), decision.label) > level ? 2 : -1;
  return outcomes;
}

Figures constraint_figures(const WindowProblem& problem, const Deployment& deployment,
                           const std::vector<Window>& windows, const Outcomes& outcomes) {
  const ConstraintSettings& all = problem.task.constraints;
  const std::vector<Segment>& segments = problem.data.segments;
  const Decision& decision = problem.recipe.constraints().decision();
  Figures figures;
  if (!all.rules.empty()) figures.merge(violation_figures(problem, deployment, windows, outcomes.outputs));
  if (all.auc) {
    const Sampling ranked = share_between(windows.size(), [&](int row) {
      return std::ranges::count(problem.recipe.constraints().ranked_labels(), outcomes.truths.labels[row]) >
             0;
    });
    figures.merge(figures_by(ranking_measurer(problem, outcomes), segments, windows,
                             {{kAuc, ranked}, {kFprAtRecall, ranked}}));
  }
  if (decision.threshold == Decision::Threshold::recall)
    figures.merge(operating_figures(outcomes, decision.label, segments, windows));
  if (problem.task.data.holds_out_unknown)
    figures.merge(unknown_figures(problem, deployment, windows, outcomes));
  if (deployment.twin) {
    const std::vector<Window> attacked = even_sample(windows, kMostAttackedTests);
    figures.merge(figures_by(
        robustness_measurer(attack_program(problem, deployment.program, *deployment.twin, attacked, {})),
        segments, attacked));
  }
  return figures;
}

}  // namespace motesmith
