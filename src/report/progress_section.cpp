#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "display/markup.h"
#include "display/plot.h"
#include "report/sections.h"
#include "report/wording.h"

namespace motesmith {
namespace {

// Plots the trials against `x_of`, which is NaN for one to leave out.
void add_trials(Plot& plot, const Results& results, const ProgressStyle& style,
                const std::function<double(const Trial&)>& x_of) {
  for (const Trial& trial : results.trials) {
    if (!trial.score) continue;
    const bool is_best = results.best && results.best->number == trial.number;
    plot.dot(is_best                               ? "best"
             : trial.state == TrialState::complete ? "complete"
                                                   : "stopped",
             x_of(trial), *trial.score, fmt::format("Trial {}: {}", trial.number, style.score_text(trial)));
  }
}

std::string progress_plot(const Results& results, const ProgressStyle& style, const Scale& scores) {
  Plot plot("Progress", count_scale("Trial", {0, static_cast<double>(results.trials.back().number)}), scores);
  Trace leaders;
  double highest = -HUGE_VAL;
  bool has_unscored = false;
  for (const Trial& trial : results.trials) {
    has_unscored = has_unscored || !trial.score;
    if (!trial.score)
      plot.dot("unscored", trial.number, scores.low,
               fmt::format("Trial {}: {}", trial.number, note_on(trial)));
    if (!trial.score || trial.state != TrialState::complete) continue;
    const double merit = results.setup.goal.merit(measures_of(trial));
    if (merit <= highest) continue;
    highest = merit;
    leaders.x.push_back(static_cast<float>(trial.number));
    leaders.y.push_back(static_cast<float>(*trial.score));
  }
  plot.stairs("front", leaders);
  add_trials(plot, results, style, [](const Trial& trial) { return trial.number; });
  plot.key("front", "the leader so far");
  plot.key("best", "chosen");
  plot.key("complete", "complete");
  plot.key("stopped", "stopped or over a limit");
  if (has_unscored) plot.key("unscored", "no score");
  return plot.html();
}

// Numbers are plotted at their values, and other choices side by side.
std::string parameter_plot(const Results& results, const ProgressStyle& style, const std::string& name,
                           const Scale& scores) {
  std::vector<std::string> words;
  const auto place_of = [&](const Trial& trial) -> double {
    if (!trial.params.contains(name)) return NAN;
    const ParamValue& value = trial.params.at(name);
    if (const auto* real = std::get_if<double>(&value)) return *real;
    if (const auto* whole = std::get_if<int64_t>(&value)) return static_cast<double>(*whole);
    if (std::ranges::count(words, to_string(value)) == 0) words.push_back(to_string(value));
    return static_cast<double>(std::ranges::find(words, to_string(value)) - words.begin());
  };
  Bounds values;
  for (const Trial& trial : results.trials) values.add(place_of(trial));
  Scale scale = values.high > 100 * values.low ? log_scale(name, values) : linear_scale(name, values);
  if (!words.empty()) scale = {name, -0.5, static_cast<double>(words.size()) - 0.5};
  for (size_t i = 0; i < words.size(); ++i) scale.ticks.emplace_back(i, words[i]);
  Plot plot("", scale, scores);
  add_trials(plot, results, style, place_of);
  return plot.html();
}

}  // namespace

std::string progress_section(const Results& results, const ProgressStyle& style) {
  std::string html = paragraph("Trials: " + state_counts(results.trials) + ".");
  if (results.trials.empty()) return html;
  Bounds scores;
  std::set<std::string> parameters;
  for (const Trial& trial : results.trials) {
    scores.add(trial.score.value_or(NAN));
    for (const auto& [name, value] : trial.params) parameters.insert(name);
  }
  const Scale scale = style.score_scale(scores);
  if (results.best && results.trials.size() > 1) html += progress_plot(results, style, scale);
  if (style.plots_parameters && results.best) {
    std::string plots;
    for (const std::string& name : parameters) plots += parameter_plot(results, style, name, scale);
    html += titled("The result against each parameter", side_by_side(plots));
  }
  TextTable actions{{"Trial", "Why it was tried"}};
  for (const Trial& trial : results.trials) {
    if (!trial.reason.text.empty()) actions.push_back({std::to_string(trial.number), trial.reason.text});
  }
  if (actions.size() > 1) html += titled("The tuner's actions", long_table_of(escaped(actions), "prose"));
  return html + foldable("Every trial", table_of(escaped(style.trials), "trials"), !results.best);
}

}  // namespace motesmith
