#include "windowed/affordable_starts.h"

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "trials/budget.h"
#include "windowed/portfolio.h"
#include "windowed/training/fitting.h"

namespace motesmith {
namespace {

// The epochs that a start must be able to afford, over all its fits.
double start_epochs(const WindowProblem& problem) { return problem.is_expensive() ? 24 : 12; }

// A narrow start trains on a share of the rows, and does not shrink further.
constexpr double kNarrowStartEpochs = 1;

// A closed form may take this share of a search's time. Its folds and refit are about this many whole fits.
constexpr double kMostSolvedShare = 0.15, kSolvedFits = 4;
// Emulating a program's features takes as long as computing them for this many windows on the host.
constexpr size_t kEmulatedWindows = 400;
// Random kernels would fill any flash. Beyond this much, they leave up to a share for others to join them,
// except in the most thorough starts.
constexpr int64_t kKernelsOwnBytes = 24 * 1024;
constexpr double kMostLeftShare = 0.48;
// A shorter search trains no network to join them.
constexpr double kLeastJoinedS = 10;
// A recording of a steady state has at least this many windows.
constexpr int kLeastSteadyWindows = 8;

bool is_solved_in_time(const WindowProblem& problem, const Candidate& candidate, size_t windows,
                       double work_limit) {
  const size_t rows =
      windows * (candidate.training.augmentation == Augmentation{} ? 1 : candidate.most_variants);
  const double work = feature_work(candidate, rows + kEmulatedWindows) +
                      kSolvedFits * candidate.model.solving_work(static_cast<int>(rows));
  const SearchSettings& search = problem.task.search;
  const double time_s = search.trials ? INFINITY : search.time_s.value_or(INFINITY);
  return work <= std::min(work_limit, kMostSolvedShare * time_s * work_per_second());
}

int64_t flash_to_leave(const WindowProblem& problem, const Point& point) {
  const SearchSettings& search = problem.task.search;
  const bool is_thorough = word_at(point, "training.augment") == "strong" ||
                           (point.contains("model.kept_share") && real_at(point, "model.kept_share") < 1);
  if (is_thorough || !problem.has_ensembles() || (!search.trials && search.time_s < kLeastJoinedS)) return 0;
  const int64_t flash_bytes = problem.limits.flash_bytes;
  return std::clamp<int64_t>(flash_bytes - kKernelsOwnBytes, 0,
                             static_cast<int64_t>(kMostLeftShare * static_cast<double>(flash_bytes)));
}

bool is_affordable(const WindowProblem& problem, const Point& point, double work_limit) try {
  Candidate candidate = problem.recipe.build(point, 0);
  const size_t windows = cut_windows(problem.data, candidate.window, Split::train).size();
  const double epochs = is_narrow(point) ? kNarrowStartEpochs : start_epochs(problem);
  if (!candidate.model.solve && epochs * static_cast<double>(windows) * candidate.example_work > work_limit)
    return false;
  if (!point.contains("features.kernels")) return fits_by_proxies(problem, candidate);
  candidate.model.likely_growth_bytes += flash_to_leave(problem, point);
  return (!candidate.model.solve || is_solved_in_time(problem, candidate, windows, work_limit)) &&
         fits_by_proxies(problem, candidate);
} catch (const TooLarge&) {
  return false;
}

// Moves the first start of each simple method to the front, and returns their number.
size_t put_baselines_first(std::vector<Point>& starts) {
  std::set<std::string> seen{""};
  std::vector<Point> firsts;
  std::erase_if(starts, [&](const Point& start) {
    const bool is_first = seen.insert(baseline_name(start)).second;
    if (is_first) firsts.push_back(start);
    return is_first;
  });
  starts.insert(starts.begin(), firsts.begin(), firsts.end());
  return firsts.size();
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

Point affordable_start(const WindowProblem& problem, const Point& start, double work_limit) {
  if (problem.task.search.starts) return start;
  return largest_within(problem.recipe.space(), start,
                        [&](const Point& point) { return is_affordable(problem, point, work_limit); });
}

std::vector<Point> ordered_starts(const WindowProblem& problem, double work_limit) {
  const SearchSettings& search = problem.task.search;
  std::vector<Point> starts = search.starts.value_or(std::vector<Point>());
  for (Point& start : starts) start = problem.recipe.with_defaults(start);
  if (search.starts) return starts;
  starts = problem.recipe.starts();
  if (problem.is_expensive() && search.time_s && !search.trials) {
    in_parallel(static_cast<int>(starts.size()), problem.cores(),
                [&](int i) { starts[i] = affordable_start(problem, starts[i], work_limit); });
    starts = quickest_first(problem, starts);
  }
  const size_t baselines = put_baselines_first(starts);
  const Dataset& data = problem.data;
  // The portfolio was learned with room for whole windows.
  if (data.medium != Medium::signal || !problem.head->traits.picks_one_class || problem.recipe.must_slide())
    return starts;
  const DataShape shape{static_cast<int>(cut_windows(data, problem.shapes[0], Split::train).size()),
                        problem.shapes[0].length, static_cast<int>(data.channels.size()),
                        static_cast<int>(data.labels.size())};
  starts = in_portfolio_order(starts, shape, baselines);
  // Long windows that are cut from still longer recordings show a steady vibration, where spectra do best.
  // The portfolio's sets are nearly all of single gestures and beats.
  const auto segments = std::ranges::count(data.segments, false, &Segment::test);
  if (shape.rows >= kFewestMachineRows && shape.windows >= kLeastSteadyWindows * segments) {
    std::stable_partition(
        starts.begin() + static_cast<ptrdiff_t>(baselines), starts.end(), [](const Point& start) {
          return word_at(start, "model.input") == "bands" || is_on(start, "features.spectrum");
        });
  }
  return starts;
}

}  // namespace motesmith
