#include <fmt/core.h>
#include <algorithm>

#include "base/text.h"
#include "display/markup.h"
#include "report/sections.h"
#include "report/study_view.h"
#include "report/wording.h"

namespace motesmith {
namespace {

// For example, "depth = 3, rate = 0.01".
std::string params_text(const Point& params) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : params) parts.push_back(fmt::format("{} = {}", name, to_string(value)));
  return join(parts);
}

// The score, or each number that the command printed.
std::string outcome_text(const Trial& trial) {
  if (!trial.score) return "-";
  Point numbers;
  for (const auto& [name, value] : trial.measures) {
    if (!name.starts_with(kConstraintPrefix)) numbers[name] = value;
  }
  return numbers.size() > 1 ? params_text(numbers) : to_string(*trial.score);
}

TextTable tuning_table(const std::vector<Trial>& trials) {
  TextTable table{{"Trial", "State", "Result", "Parameters", "Note"}};
  for (const Trial& trial : trials)
    table.push_back({std::to_string(trial.number), to_string(trial.state), outcome_text(trial),
                     params_text(trial.params), note_on(trial)});
  return without_empty_notes(table);
}

class TuningView : public StudyView {
 public:
  void add_progress(const SearchStatus& status, api::Progress& progress) const override {
    if (status.best) progress.status += ", best " + outcome_text(*status.best);
    for (const Trial& trial : status.finished) {
      const bool is_best = status.best && status.best->number == trial.number;
      const std::string note = is_best ? "best so far" : trial.detail;
      progress.trials.push_back(printable(
          fmt::format("trial {:<4}{:<11}{:>12}  {}{}", trial.number, to_string(trial.state),
                      outcome_text(trial), params_text(trial.params), note.empty() ? "" : "; " + note)));
    }
  }

  std::string summary(const Results& results, const TextTable& more_facts) const override {
    std::string text = fmt::format("Trials: {}.\n", state_counts(results.trials));
    if (!results.best) return text;
    if (std::ranges::count(results.setup.goal.aims, true, &Aim::is_on_front) > 1)
      text += front_heading(results) + ":\n" + aligned(tuning_table(results.front), "  ");
    TextTable facts;
    for (const auto& [name, value] : results.best->params) facts.push_back({name, to_string(value)});
    facts.insert(facts.end(), more_facts.begin(), more_facts.end());
    return text +
           printable(
               fmt::format("Best: trial {}, with {}", results.best->number, outcome_text(*results.best))) +
           "\n" + aligned(facts, "  ");
  }

  std::string overview(const Results& results) const override {
    return aligned(tuning_table(results.trials)) + "\n" + summary(results, {});
  }

  ReportPage page(const Study& /*study*/, const Results& results,
                  const std::optional<fs::path>& /*run*/) const override {
    ReportPage page{"tuning a command", "No trial has given a result"};
    if (const auto& best = results.best) {
      page.headline = fmt::format("Trial {} is the best, with {}", best->number, outcome_text(*best));
      TextTable settings;
      for (const auto& [name, value] : best->params) settings.push_back({name, to_string(value)});
      page.answer = table_of(escaped(settings), "facts");
    }
    if (results.front.size() > 1)
      page.sections.emplace_back("Trade-offs", paragraph("The " + front_heading(results) + ".") +
                                                   long_table_of(escaped(tuning_table(results.front))));
    const auto scale = [](Bounds scores) { return linear_scale("Result", scores); };
    page.sections.emplace_back(
        "The search", progress_section(results, {outcome_text, scale, tuning_table(results.trials), true}));
    return page;
  }
};

}  // namespace

std::unique_ptr<StudyView> tuning_view() { return std::make_unique<TuningView>(); }

}  // namespace motesmith
