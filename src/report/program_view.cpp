#include <fmt/core.h>
#include <sstream>

#include "base/units.h"
#include "report/sections.h"
#include "report/study_view.h"
#include "report/wording.h"

namespace motesmith {
namespace {

class ProgramView : public StudyView {
 public:
  explicit ProgramView(const KindHandler& kind) : kind_(kind) {}

  void add_progress(const SearchStatus& status, api::Progress& progress) const override {
    if (const auto& best = status.best) {
      progress.status += fmt::format(
          ", best {} ({} RAM, {} flash, {})", percent(*best->score), format_bytes(best->costs->ram_bytes),
          format_bytes(best->costs->flash_bytes), format_seconds(best->costs->latency_s));
    }
    const TextTable table = trial_table(status.finished, kind_);
    for (size_t i = 1; i < table.size(); ++i) {
      const std::vector<std::string>& row = table[i];
      const bool is_best = status.best && status.best->number == status.finished[i - 1].number;
      const bool has_note = status.finished[i - 1].state != TrialState::stopped && row.size() >= 8;
      std::string note = has_note ? row[7] : "";
      if (is_best) note = "best so far";
      progress.trials.push_back(fmt::format("trial {:<4}{:<11}{:>6}{:>11} RAM{:>11} flash{:>10}  {}{}",
                                            row[0], row[1], row[2], row[3], row[4], row[5], row[6],
                                            note.empty() ? "" : "; " + note));
    }
  }

  std::string summary(const Results& results, const TextTable& more_facts) const override {
    std::string counts = fmt::format("Trials: {}.\n", state_counts(results.trials));
    if (!results.best) return counts;
    TextTable facts = facts_of_best(results, kind_);
    facts.insert(facts.end(), more_facts.begin(), more_facts.end());
    const bool has_long_rules = kind_.summary(results).has_long_rules;
    TextTable rules;
    std::istringstream lines(results.best->rules);
    for (std::string line; std::getline(lines, line);) {
      // Of long rules, such as a filter's, only the params differ from trial to trial.
      if (!has_long_rules || line.starts_with("param ")) rules.push_back({line});
    }
    return fmt::format("{}Best: trial {}, {}\n{}{}{}", counts, results.best->number,
                       describe_trial(kind_, *results.best), aligned(facts, "  "),
                       rules.empty() ? "" : "\nIts rules, as in best.rules:\n", aligned(rules, "  "));
  }

  std::string overview(const Results& results) const override {
    std::string text = aligned(trial_table(results.trials, kind_)) + "\n";
    if (results.best)
      text += front_heading(results) + ":\n" + aligned(trial_table(results.front, kind_)) + "\n";
    return text + summary(results, {});
  }

  ReportPage page(const Study& study, const Results& results,
                  const std::optional<fs::path>& run) const override {
    ReportPage page{fmt::format("{} on {}", results.program().kind, results.program().board_name),
                    "No program fits yet"};
    if (results.best) {
      const Deployment deployment = load_deployment(study, results.best->number, kind_);
      page.headline = headline_of(results, kind_);
      page.answer = answer_section(results, kind_, deployment);
      page.sections = {{"What each cost buys", front_section(results, kind_, run)},
                       {"How good it is", results.test_result ? score_section(results, kind_) : ""},
                       {"Constraints", results.test_result ? constraint_section(results) : ""},
                       {"The program", program_section(results, kind_, deployment)}};
    }
    const auto scale = [&](Bounds scores) {
      return linear_scale("Validation " + metric_name(results.setup.metric), scores.add(scores.high - 0.02),
                          percent_tick);
    };
    const auto score_text = [](const Trial& trial) { return percent(*trial.score); };
    page.sections.emplace_back(
        "The search",
        progress_section(results, {score_text, scale, costed_trial_table(results.trials, kind_)}));
    return page;
  }

 private:
  const KindHandler& kind_;
};

}  // namespace

std::unique_ptr<StudyView> program_view(const KindHandler& kind) {
  return std::make_unique<ProgramView>(kind);
}

}  // namespace motesmith
