#include "pipeline/constraint_scoring.h"

#include <cmath>

#include "compile/executable.h"
#include "pipeline/robustness.h"
#include "pipeline/timeline.h"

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

Figures violation_figures(const WindowProblem& problem, const Shipment& shipment, std::vector<Window> windows,
                          std::vector<float> outputs) {
  const Dataset& data = problem.data;
  const int length = shipment.window.length;
  const Value& input = shipment.trained.entry(kRunEntry).graph.inputs[0];
  const Conditions conditions = problem.recipe.constraints().conditions(
      data.offsets.empty() ? input : ops::input("window", floats(input->type.shape)),
      data.rate_hz > 0 ? shipment.window.stride / data.rate_hz : 0);
  const std::vector<Segment>& segments = conditions.keep_state ? data.streams : data.segments;
  if (conditions.keep_state) {
    windows = cut_windows(segments, shipment.window, Split::test);
    outputs = run_windows(shipment.program, problem, segments, windows, length);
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
  const auto fires = [&](int row) { return answer_of(outcomes.kind, outcomes.of(row)) == label; };
  const auto measure = [&](std::span<const int> rows) {
    return Measures{{"recall", share_of(rows, is_its, fires)},
                    {"false_positive_rate", share_of(rows, std::not_fn(is_its), fires)}};
  };
  return figures_by(measure, segments, windows,
                    {{"recall", share_among(windows.size(), is_its)},
                     {"false_positive_rate", share_among(windows.size(), std::not_fn(is_its))}});
}

// Over the test windows of the classes, and those of no class.
Figures unknown_figures(const WindowProblem& problem, const Shipment& shipment, std::vector<Window> windows,
                        Outcomes outcomes) {
  std::vector<Segment> segments = problem.data.segments;
  std::vector<Window> strangers = cut_windows(problem.data.out_of_distribution, shipment.window, Split::test);
  outcomes.append({outcomes.kind,
                   run_windows(shipment.program, problem, problem.data.out_of_distribution, strangers,
                               shipment.window.length),
                   {std::vector(strangers.size(), -1)}});
  for (const Window& window : strangers)
    windows.push_back({window.segment + static_cast<int>(segments.size()), window.offset});
  std::ranges::copy(problem.data.out_of_distribution, std::back_inserter(segments));

  const auto classes = [&](int row) { return outcomes.of(row).first(outcomes.width() - 1); };
  const auto is_known = [&](int row) { return outcomes.truths.labels[row] >= 0; };
  const auto is_refused = [&](int row) { return outcomes.of(row).back() > std::ranges::max(classes(row)); };
  const auto is_right = [&](int row) {
    return answer_of(outcomes.kind, classes(row)) == outcomes.truths.labels[row];
  };
  const auto measure = [&](std::span<const int> rows) {
    Separation trust;
    for (const int row : rows)
      trust.add(is_known(row), -outcomes.of(row).back() / std::ranges::max(classes(row)));
    return Measures{{"known_refused", share_of(rows, is_known, is_refused)},
                    {"known_accuracy", share_of(rows, is_known, is_right)},
                    {"unknown_recall", share_of(rows, std::not_fn(is_known), is_refused)},
                    {"unknown_auc", trust.auc()},
                    {"unknown_fpr95", trust.false_positive_rate(kKnownKept)}};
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

Separation leads_of(const Outcomes& outcomes, std::span<const int> rows, int label, size_t classes) {
  Separation leads;
  for (const int row : rows)
    leads.add(outcomes.truths.labels[row] == label, lead_of(outcomes.of(row).first(classes), label));
  return leads;
}

}  // namespace

Measurer violation_measurer(const Task& task, const Conditions& conditions, std::span<const Window> windows,
                            std::span<const float> outputs, const float* signals) {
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
  float rival = kLeast;
  for (int i = 0; i < std::ssize(probabilities); ++i)
    rival = i == label ? rival : std::max(rival, probabilities[i]);
  // Steps that are far finer than a logit's levels, and far coarser than the softmax's errors.
  return std::round(4096 * (std::log(std::max(probabilities[label], kLeast)) - std::log(rival))) / 4096;
}

Measurer ranking_measurer(const WindowProblem& problem, const Outcomes& outcomes) {
  return [&](std::span<const int> rows) {
    const std::vector<int>& labels = problem.recipe.constraints().ranked_labels();
    Measures measures;
    for (const int label : labels) {
      Separation leads = leads_of(outcomes, rows, label, problem.data.labels.size());
      measures[kAuc] += leads.auc() / static_cast<double>(labels.size());
      if (const auto recall = problem.task.constraints.auc->recall)
        measures[kFprAtRecall] = leads.false_positive_rate(*recall);
    }
    return measures;
  };
}

float level_for(const Decision& decision, const Outcomes& outcomes) {
  if (decision.threshold != Decision::Threshold::recall) return threshold_of(outcomes, decision.share);
  Separation leads;
  for (size_t row = 0; row < outcomes.count(); ++row)
    leads.add(outcomes.truths.labels[row] == decision.label, lead_of(outcomes.of(row), decision.label));
  const float level = leads.level(1 - decision.share);
  return std::isnan(level) ? 0 : level - kTieBreak;
}

Outcomes at_operating_point(const Decision& decision, Outcomes outcomes) {
  if (decision.threshold != Decision::Threshold::recall) return outcomes;
  const float level = level_for(decision, outcomes);
  for (size_t row = 0; row < outcomes.count(); ++row)
    outcomes.outputs[row * outcomes.width() + decision.label] =
        lead_of(outcomes.of(row), decision.label) > level ? 2 : -1;
  return outcomes;
}

Figures constraint_figures(const WindowProblem& problem, const Shipment& shipment,
                           const std::vector<Window>& windows, const Outcomes& outcomes) {
  const ConstraintSettings& all = problem.task.constraints;
  const std::vector<Segment>& segments = problem.data.segments;
  const Decision& decision = problem.recipe.constraints().decision();
  Figures figures;
  if (!all.rules.empty()) figures.merge(violation_figures(problem, shipment, windows, outcomes.outputs));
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
    figures.merge(unknown_figures(problem, shipment, windows, outcomes));
  if (shipment.twin) {
    const std::vector<Window> attacked = even_sample(windows, kMostAttackedTests);
    figures.merge(figures_by(
        robustness_measurer(attack_program(problem, shipment.program, *shipment.twin, attacked, {})),
        segments, attacked));
  }
  return figures;
}

}  // namespace motesmith
