#include "windowed/affordable_starts.h"

#include <algorithm>
#include <climits>
#include "base/parallel.h"
#include "trials/budget.h"
#include "windowed/training/fitting.h"

namespace motesmith {
namespace {

// The epochs that a start must be able to afford, over all its fits.
double start_epochs(const WindowProblem& problem) { return problem.is_expensive() ? 24 : 12; }

// A narrow start trains on a share of the rows, and does not shrink further.
constexpr double kNarrowStartEpochs = 1;

constexpr double kMostPromisingShare = 0.5;  // of a search's time
// The folds and the refit take about as long as this many fits on all the rows.
constexpr double kUsualFits = 3;

bool is_affordable(const WindowProblem& problem, const Point& point, double work_limit) try {
  const Candidate candidate = problem.recipe.build(point, 0);
  const auto windows = static_cast<double>(cut_windows(problem.data, candidate.window, Split::train).size());
  const double epochs = is_narrow(point) ? kNarrowStartEpochs : start_epochs(problem);
  if (!candidate.model.solve && epochs * windows * candidate.example_work > work_limit) return false;
  return fits_by_proxies(problem, candidate);
} catch (const TooLarge&) {
  return false;
}

// Whether it trains within a share of the search's time, on its windows and one augmented copy of them.
bool is_quick_beside(const WindowProblem& problem, const Point& point, double time_s) {
  const Candidate candidate = problem.recipe.build(point, 0);
  const size_t windows = cut_windows(problem.data, candidate.window, Split::train).size();
  const double examples = kUsualFits * candidate.training.options.epochs * static_cast<double>(windows);
  const double work = feature_work(candidate, 2 * windows) + examples * candidate.example_work;
  return work <= kMostPromisingShare * time_s * work_per_second();
}

// The work limit cuts such a problem's epochs, so a quicker network also gets more of them. Models that do
// not convolve are seldom the best on sound or images, however quick they are, so they come last.
std::vector<Point> quickest_first(const WindowProblem& problem, std::vector<Point> starts) {
  std::map<Point, double> works;
  for (const Point& start : starts) {
    try {
      const Candidate candidate = problem.recipe.build(start, 0);
      works[start] = is_convolutional(start) ? candidate.example_work : INFINITY;
    } catch (const TooLarge&) {
      works[start] = INFINITY;
    }
  }
  std::ranges::stable_sort(starts, {}, [&](const Point& start) { return works.at(start); });
  return starts;
}

}  // namespace

bool fits_by_proxies(const WindowProblem& problem, const Candidate& candidate) try {
  const ResourceBudget budget = problem.budget_at(candidate.point);
  const Program program = whole_program(candidate, untrained_model(candidate));
  const int64_t growth_bytes = candidate.model.likely_growth_bytes;
  // Optimising takes long. It can add some code, but it keeps a program within its other limits.
  return fits_by_estimate(budget, program, growth_bytes + budget.flash_bytes / 4) ||
         fits_by_estimate(
             budget, for_device(program, target_for(budget.board), budget.ram_bytes, budget.counts_state),
             growth_bytes);
} catch (const TooLarge&) {
  return false;
}

std::vector<Point> affordable_starts(const WindowProblem& problem, double work_limit) {
  std::vector<Point> starts;
  if (const auto& own = problem.task.search.starts) {
    for (const Point& start : *own) starts.push_back(problem.recipe.with_defaults(start));
    return starts;
  }
  const SearchSettings& search = problem.task.search;
  std::vector<Point> listed = problem.recipe.starts();
  // Shrinking takes time, so a search of a few trials shrinks only those that it may reach.
  const int wanted = search.trials.value_or(INT_MAX);
  for (std::span<Point> left = listed; !left.empty() && std::ssize(starts) < wanted;) {
    const std::span<Point> next = left.first(std::min(left.size(), wanted - starts.size()));
    in_parallel(static_cast<int>(next.size()), problem.cores(), [&](int i) {
      next[i] = largest_within(problem.recipe.space(), next[i],
                               [&](const Point& point) { return is_affordable(problem, point, work_limit); });
    });
    for (const Point& chosen : next) {
      if (std::ranges::count(starts, chosen) == 0) starts.push_back(chosen);
    }
    left = left.subspan(next.size());
  }
  if (search.trials || !search.time_s || starts.empty()) return starts;
  if (problem.is_expensive()) return quickest_first(problem, starts);
  std::stable_partition(starts.begin() + 1, starts.end(), [&](const Point& start) {
    return is_promising(start) && is_quick_beside(problem, start, *search.time_s);
  });
  return starts;
}

}  // namespace motesmith
