#pragma once

#include "study/study.h"

namespace motesmith {

// The score, the costs and the user's own measures, by the names that aims use.
Measures measures_of(const Trial& trial);

// What the goal makes of a trial. If the score is the only aim, any ranking score stands in for it.
double merit_of(const Goal& goal, const Trial& trial);

// The mean share of its limits that a program uses.
double mean_usage(const Trial& trial);

// A measure whose name starts so is limited to 0 or less.
inline constexpr std::string_view kConstraintPrefix = "constraint ";

// Checks the trial's measures against the goal's limits, and against 0 where they have kConstraintPrefix. A
// trial that breaks a limit is infeasible even with no score, since a command may skip its work on a point
// that it finds too large.
void apply_limits(const Goal& goal, Trial& trial);

// The complete trials: the highest merit first, and of equal merits the cheapest.
std::vector<Trial> ranked(const Goal& goal, std::vector<Trial> trials);

// The trials of `ranking` that no other beats or equals in all of the front's aims.
std::vector<Trial> pareto_front(const Goal& goal, const std::vector<Trial>& ranking);

// A study as it is shown. The best trial has the worst costs that its final test saw.
struct Results {
  Setup setup;
  std::vector<Trial> trials, front;
  std::optional<Trial> best;
  std::optional<TestResult> test_result;  // of the best; none if its search was killed before testing it
  double hypervolume = 0;
  double period_s = 0;  // between the best's results, if there is a battery and a rate

  // Only for a study of programs.
  const ProgramSetup& program() const { return setup.program.value(); }
};

Results read_results(const Study& study);

// Throws NothingFits with the trial that came nearest, or an InputError if none finished.
[[noreturn]] void explain_no_winner(const Results& results, const char* remedy_for_failures);

// True if the winner has been tested, and did not show that it beats the constant baseline.
bool is_no_better_than_constant(const Results& results);

}  // namespace motesmith
