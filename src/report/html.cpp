#include "report/html.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/assets.h"
#include "base/units.h"
#include "pipeline/path_scoring.h"
#include "recipes/feature_recipe.h"
#include "report/constraint_section.h"
#include "report/markup.h"
#include "report/pareto_plot.h"
#include "report/path_section.h"
#include "report/wording.h"

namespace motesmith {
namespace {

std::string bytes(double value) { return format_bytes(static_cast<int64_t>(value)); }

constexpr CostAxis kAxes[] = {
    {"Latency", [](const Costs& costs) { return costs.latency_s; }, format_seconds, 1},
    {"RAM", [](const Costs& costs) { return static_cast<double>(costs.ram_bytes); }, bytes, 1024},
    {"Flash", [](const Costs& costs) { return static_cast<double>(costs.flash_bytes); }, bytes, 1024},
    {"Energy", [](const Costs& costs) { return costs.energy_uj; }, format_microjoules, 1},
};

std::string confusion_matrix(const std::vector<std::vector<int>>& confusion,
                             const std::vector<std::string>& labels) {
  if (confusion.empty()) return "";
  std::string html =
      "<h2>Confusion on the test windows</h2>\n<p>A row for each true label, and a column for each "
      "answer.</p>\n"
      "<div class=\"scroll\"><table class=\"confusion\">\n<tr><th></th>";
  for (const std::string& label : labels) html += "<th>" + escaped(label) + "</th>";
  html += "<th>Recall</th></tr>\n";
  for (size_t truth = 0; truth < labels.size(); ++truth) {
    const double total = std::reduce(confusion[truth].begin(), confusion[truth].end());
    html += "<tr><th>" + escaped(labels[truth]) + "</th>";
    for (size_t guess = 0; guess < labels.size(); ++guess) {
      const int count = confusion[truth][guess];
      html += count == 0 ? "<td class=\"none\">0</td>"
                         : fmt::format(R"html(<td style="background:rgba(var(--{}),{:.2f})">{}</td>)html",
                                       guess == truth ? "right" : "wrong",
                                       0.1 + 0.45 * std::sqrt(count / total), count);
    }
    html += "<td>" + (total > 0 ? percent(confusion[truth][truth] / total) : "not tested") + "</td></tr>\n";
  }
  return html + "</table></div>\n";
}

std::string layer_table(const std::vector<LayerRow>& layers) {
  double total = 0, most = 1;
  for (const LayerRow& layer : layers) {
    total += static_cast<double>(layer.cycles);
    most = std::max(most, static_cast<double>(layer.cycles));
  }
  std::string html =
      "<div class=\"scroll\"><table class=\"layers\">\n"
      "<tr><th>Layer</th><th>Last "
      "step</th><th>RAM</th><th>Constants</th><th>Cycles</th><th>Share</th><th></th></tr>\n";
  for (const LayerRow& layer : layers) {
    const auto cycles = static_cast<double>(layer.cycles);
    html +=
        fmt::format(
            R"(<tr><td>{}</td><td><code>{}</code></td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td><div class="bar" style="width:{:.0f}px"></div></td></tr>)",
            escaped(layer.name), escaped(layer.result), format_bytes(layer.ram_bytes),
            layer.constant_bytes > 0 ? format_bytes(layer.constant_bytes) : "",
            total > 0 ? with_commas(layer.cycles) : "-", total > 0 ? percent(cycles / total) : "-",
            220 * cycles / most) +
        "\n";
  }
  return html + "</table></div>\n";
}

std::string tuning_actions(const std::vector<Trial>& trials) {
  TextTable rows{{"Trial", "State", "Score", "Why it was tried"}};
  for (const Trial& trial : trials) {
    if (trial.reason.text.empty()) continue;
    rows.push_back({std::to_string(trial.number), to_string(trial.state),
                    trial.score ? percent(*trial.score) : "-", trial.reason.text});
  }
  return rows.size() == 1
             ? ""
             : "<h2>The tuner's actions</h2>\n<div class=\"prose\">" + html_table(rows, true) + "</div>\n";
}

std::string headline(const Setup& setup, const Verdict& verdict) {
  const std::string metric = !setup.filter                         ? setup.metric
                             : verdict.figures.contains(kFusedAte) ? kFusedAte
                                                                   : kAte;
  const auto figure = verdict.figures.find(metric);
  if (figure == verdict.figures.end())
    return setup.kind == Kind::anomaly ? "An anomaly detector" : "A program with rules";
  return figure_text(metric, figure->second.value) + " test " + metric_name(metric);
}

}  // namespace

std::string html_report(const Results& results) {
  const Setup& setup = results.setup;
  const Trial& best = results.best.value();
  const Verdict& verdict = results.verdict.value();
  std::string plots;
  for (const CostAxis& axis : kAxes) plots += pareto_plot(results, axis) + "\n";
  TextTable settings;
  for (const auto& [name, value] : best.params) settings.push_back({name, to_string(value)});
  for (const auto& [name, value] : best.tuned) settings.push_back({name, fmt::format("{:.4g}", value)});

  using namespace fmt::literals;
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Motesmith: {program} for {board}</title>
<style>
{style}</style>
<h1>{headline} on {board}</h1>
<p class="lead">Trial {number}: {program}. Its C is in <code>export/</code>, beside this page.</p>
{facts}{paths}{rules}{constraints}<h2>What each cost buys</h2>
<p>Validation {metric} of the trials: {counts}. The weakest fall below these plots.</p>
<p class="legend"><i class="best"></i>best <i class="front"></i>Pareto front <i class="complete"></i>complete
<i class="stopped"></i>stopped early, with its score projected</p>
<div class="plots">
{plots}</div>
<p>The {front_heading}: no other trial is as good as one of these in all of them at once.
<code>motesmith export RUN --trial N --out DIR</code> writes any of them.</p>
{front}{actions}{confusion}<h2>Costs by layer</h2>
<p>{timing} A step that features share counts toward the first of them. Rules, trackers and filters run after these.</p>
{layers}<details><summary>The best trial's settings</summary>
{settings}</details>
<details><summary>Every trial</summary>
{trials}</details>
</html>
)",
      "style"_a = assets().at("src/report/report.css"), "program"_a = escaped(describe(best.params)),
      "board"_a = escaped(setup.board_name), "headline"_a = escaped(headline(setup, verdict)),
      "number"_a = best.number, "paths"_a = path_section(results),
      "constraints"_a = constraint_section(results),
      "rules"_a = best.rules.empty()
                      ? ""
                      : "<h2>Its rules</h2>\n<pre class=\"scroll\">" + escaped(best.rules) + "</pre>\n",
      "facts"_a = html_table(facts_of_best(results), false), "metric"_a = escaped(metric_name(setup.metric)),
      "counts"_a = state_counts(results.trials), "plots"_a = plots,
      "front_heading"_a = escaped(front_heading(results)), "actions"_a = tuning_actions(results.trials),
      "front"_a = html_table(trial_table(results.front), true),
      "confusion"_a = confusion_matrix(verdict.confusion, setup.labels),
      "timing"_a = verdict.costs.source == "measured"
                       ? "The board counts the cycles of a whole run, and not of each layer."
                       : "Cycles are " + escaped(verdict.costs.source) + ", for the slowest test window.",
      "layers"_a = layer_table(verdict.layers), "settings"_a = html_table(settings, false),
      "trials"_a = html_table(trial_table(results.trials), true));
}

}  // namespace motesmith
