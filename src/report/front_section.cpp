#include <fmt/core.h>

#include <algorithm>

#include "base/units.h"
#include "display/markup.h"
#include "display/plot.h"
#include "report/sections.h"
#include "report/wording.h"
#include "study/record_json.h"

namespace motesmith {
namespace {

struct CostAxis {
  const char *title, *measure;
  std::string (*text)(double);
  double unit;
};

constexpr std::array<CostAxis, 4> kCostAxes{{{"Latency", "latency", format_seconds, 1},
                                             {"RAM", "ram", bytes_tick, 1024},
                                             {"Flash", "flash", bytes_tick, 1024},
                                             {"Energy", "energy", format_microjoules, 1}}};

// The folder's own name, or "." if a page cannot hold that.
std::string folder_name(const fs::path& run) {
  const fs::path whole = (fs::absolute(run) / "").lexically_normal();
  const std::string name = whole.parent_path().filename().string();
  const bool is_text =
      printable(name) == name && nlohmann::json::parse(text_of(nlohmann::json(name))) == name;
  return is_text && !name.empty() ? name : ".";
}

// With no folder, it gives the call in Python.
std::string export_command(const std::string& folder, const Trial& trial) {
  if (trial.state != TrialState::complete) return "";
  if (folder.empty()) return fmt::format(R"(study.export("trial-{0}", trial={0}))", trial.number);
  return fmt::format("motesmith export {0} --trial {1} --out trial-{1}", shell_word(folder), trial.number);
}

std::string status_of(const Results& results, const Trial& trial) {
  if (trial.number == results.best->number) return "best";
  return std::ranges::count(results.front, trial.number, &Trial::number) > 0 ? "front"
                                                                             : to_string(trial.state);
}

std::string front_plot(const Results& results, std::vector<const Trial*> trials, const Scale& scores,
                       const CostAxis& axis) {
  const auto cost_of = [&](const Trial* trial) { return measures_of(*trial).at(axis.measure); };
  std::ranges::stable_sort(trials, {}, cost_of);
  Bounds costs;
  Trace bought;
  for (const Trial* trial : trials) {
    costs.add(cost_of(trial));
    const auto score = static_cast<float>(*trial->score);
    if (trial->state != TrialState::complete || (!bought.y.empty() && score <= bought.y.back())) continue;
    bought.x.push_back(static_cast<float>(cost_of(trial)));
    bought.y.push_back(score);
  }
  Plot plot("", log_scale(axis.title, costs, axis.text, axis.unit), scores);
  plot.stairs("front", bought);
  for (const auto& [style, text] : {std::pair("stopped", "stopped early, score projected"),
                                    {"complete", "complete"},
                                    {"front", "Pareto front"},
                                    {"best", "chosen"}}) {
    bool is_seen = false;
    for (const Trial* trial : trials) {
      if (status_of(results, *trial) != style) continue;
      is_seen = true;
      plot.dot(
          style, cost_of(trial), *trial->score,
          fmt::format("Trial {}: {}, {}", trial->number, percent(*trial->score), axis.text(cost_of(trial))),
          fmt::format(R"( data-trial="{}")", trial->number));
    }
    if (is_seen) plot.key(style, text);
  }
  return plot.html("tall");
}

// The weakest tenth of the trials would squeeze the rest into a line, so it is left out, except for any on
// the front.
double least_drawn_score(const Results& results, const std::vector<const Trial*>& trials) {
  std::vector<double> scores(trials.size());
  std::ranges::transform(trials, scores.begin(), [](const Trial* trial) { return *trial->score; });
  std::ranges::sort(scores);
  return std::min(scores.at(scores.size() / 10), *std::ranges::min(results.front, {}, &Trial::score).score);
}

// report.js shows one of these at a time.
std::string trial_panel(const Results& results, const KindHandler& kind, const Trial& trial,
                        const std::string& folder) {
  const Measures measures = measures_of(trial);
  TextTable facts{{"Validation", percent(*trial.score)}};
  for (const CostAxis& axis : kCostAxes) facts.push_back({axis.title, axis.text(measures.at(axis.measure))});
  const std::string command = export_command(folder, trial), status = status_of(results, trial);
  return fmt::format(R"(<div data-panel="{0}"{1}><h3>Trial {0} <small>{2}</small></h3>{3}{4}{5}</div>)"
                     "\n",
                     trial.number, status == "best" ? "" : " hidden",
                     status == "best"    ? "chosen"
                     : status == "front" ? "on the front"
                                         : status,
                     paragraph(describe_trial(kind, trial)), table_of(escaped(facts), "facts"),
                     command.empty() ? paragraph("It was stopped early, so it has no program to export.")
                                     : element("code", "command", escaped(command)));
}

}  // namespace

TextTable costed_trial_table(const std::vector<Trial>& trials, const KindHandler& kind) {
  TextTable table = trial_table(trials, kind);
  const auto column = std::ranges::find(table[0], "Program") - table[0].begin();
  table[0].insert(table[0].begin() + column, "Energy");
  for (size_t i = 0; i < trials.size(); ++i) {
    const std::optional<Costs>& costs = trials[i].costs;
    table[i + 1].insert(table[i + 1].begin() + column,
                        costs && costs->cycles > 0 ? format_microjoules(costs->energy_uj) : "-");
  }
  return table;
}

std::string front_section(const Results& results, const KindHandler& kind,
                          const std::optional<fs::path>& run) {
  std::vector<const Trial*> trials;
  for (const Trial& trial : results.trials) {
    if (trial.score && trial.costs &&
        (trial.state == TrialState::complete || trial.state == TrialState::stopped))
      trials.push_back(&trial);
  }
  const size_t weakest = std::erase_if(trials, [least = least_drawn_score(results, trials)](
                                                   const Trial* trial) { return *trial->score < least; });
  const std::string folder = run ? folder_name(*run) : "";
  Bounds scores;
  std::string panels, choices, plots;
  for (const Trial* trial : trials) {
    scores.add(*trial->score);
    panels += trial_panel(results, kind, *trial, folder);
  }
  scores.add(scores.high - 0.02);
  const Scale scale = linear_scale("Validation " + metric_name(results.setup.metric), scores, percent_tick);
  // Radio buttons and the style sheet choose the plot, so that needs no script.
  for (const CostAxis& axis : kCostAxes) {
    choices += fmt::format(R"(<input type="radio" name="cost" id="{0}"{1}><label for="{0}">{2}</label>)",
                           axis.measure, choices.empty() ? " checked" : "", axis.title);
    plots += element("div", fmt::format("view {}", axis.measure), front_plot(results, trials, scale, axis));
  }
  TextTable front = escaped(costed_trial_table(results.front, kind));
  const auto notes = std::ranges::find(front[0], "Note") - front[0].begin();
  for (size_t row = 0; row < front.size(); ++row) {
    front[row].resize(notes);
    front[row].erase(front[row].begin() + 1);
    front[row].push_back(
        row == 0 ? "Export" : element("code", "", escaped(export_command(folder, results.front[row - 1]))));
  }
  const std::string where = !run            ? "Call it on this study."
                            : folder == "." ? "Run it in the study's folder."
                                            : fmt::format("Run it in the folder that holds {}/.", folder);
  return element("div", "explorer",
                 element("div", "", choices + plots) +
                     element("aside", "", panels + element("p", "note", escaped(where)))) +
         paragraph(
             fmt::format("The line is the best score that each cost buys.{1} Below is the {0}: no other "
                         "trial is as good as one of these in all of them at once.",
                         front_name(results),
                         weakest > 0 ? fmt::format(" The plots leave out the weakest {}.", weakest) : "")) +
         long_table_of(front, "trials");
}

}  // namespace motesmith
