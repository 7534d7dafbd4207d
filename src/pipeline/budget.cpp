#include "pipeline/budget.h"

#include "pipeline/fitting.h"
#include "pipeline/material.h"
#include "pipeline/ranking.h"
#include "recipes/starts.h"
#include "simd/vectors.h"

namespace motesmith {
namespace {

struct Means {
  double dearest_trials;  // that a search should have time for
  double least_limit, counted_limit;
  double start_epochs;  // that a start must be able to afford, over all its fits
};

Means means_of(const WindowProblem& problem) {
  return is_sound_or_image(problem.data.medium) ? Means{16, 4e11, 4e12, 24} : Means{40, 4e11, 4e11, 12};
}

constexpr size_t kFewestAtRung = 3;
constexpr size_t kFinalists = 3;
constexpr int kFullEpochsGain = 3;
constexpr double kMostBetShare = 0.5;  // of a search's time

bool is_within_means(const WindowProblem& problem, const Point& point, double most_work) try {
  const Candidate candidate = problem.recipe.build(point, 0);
  const auto windows = static_cast<double>(cut_windows(problem.data, candidate.window, Split::train).size());
  if (!candidate.model.solve && means_of(problem).start_epochs * windows * candidate.example_work > most_work)
    return false;
  return seems_to_fit(problem, candidate);
} catch (const TooLarge&) {
  return false;
}

// With its windows as recorded, and one augmented copy.
bool is_quick_beside(const WindowProblem& problem, const Point& point, double time_s) {
  const Candidate candidate = problem.recipe.build(point, 0);
  const size_t windows = cut_windows(problem.data, candidate.window, Split::train).size();
  const double work = feature_work(candidate, 2 * windows) +
                      means_of(problem).start_epochs * static_cast<double>(windows) * candidate.example_work;
  return work <= kMostBetShare * time_s * work_per_second();
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace

bool seems_to_fit(const WindowProblem& problem, const Candidate& candidate) try {
  const Allowance allowance = problem.allowance(candidate.window.stride);
  const Program program = whole_program(candidate, untrained_head(candidate));
  return fits_by_estimate(allowance, for_device(program, allowance.ram_bytes, allowance.counts_state),
                          candidate.model.likely_growth_bytes);
} catch (const TooLarge&) {
  return false;
}

double work_per_second() { return 5e9 * simd::lane_count(); }

double trial_work_limit(const WindowProblem& problem, int jobs) {
  const Task& task = problem.task;
  const Means means = means_of(problem);
  if (task.search.trials || !task.search.time_s) return means.counted_limit;
  return std::max(*task.search.time_s * jobs * work_per_second() / means.dearest_trials, means.least_limit);
}

std::vector<Point> fitted_starts(const WindowProblem& problem, double most_work) {
  std::vector<Point> starts;
  if (const auto& own = problem.task.search.starts) {
    for (const Point& start : *own) starts.push_back(problem.recipe.with_usual_values(start));
    return starts;
  }
  for (const Point& start : problem.recipe.starts()) {
    if (std::ssize(starts) >= problem.task.search.trials.value_or(INT_MAX)) break;
    const Point chosen = largest_within(problem.recipe.space(), start, [&](const Point& point) {
      return is_within_means(problem, point, most_work);
    });
    if (std::ranges::count(starts, chosen) == 0) starts.push_back(chosen);
  }
  const SearchSettings& search = problem.task.search;
  if (search.trials || !search.time_s || starts.empty()) return starts;
  std::stable_partition(starts.begin() + 1, starts.end(), [&](const Point& start) {
    return is_best_bet(start) && is_quick_beside(problem, start, *search.time_s);
  });
  return starts;
}

std::vector<Bar> halving_bars(const std::vector<Trial>& earlier) {
  std::vector<Bar> bars;
  for (size_t rung = 0; rung < kRungs.size(); ++rung) {
    std::vector<double> scores, gains;
    for (const Trial& trial : earlier) {
      if (trial.rung_scores.size() <= rung) continue;
      scores.push_back(trial.rung_scores[rung]);
      if (trial.score && !trial.fold_scores.empty()) gains.push_back(*trial.score - scores.back());
    }
    if (scores.size() < kFewestAtRung || gains.empty()) break;
    bars.push_back({median_of(scores), median_of(gains)});
  }
  return bars;
}

std::vector<Trial> finalists(const Goal& goal, std::vector<Trial> trials) {
  std::erase_if(trials, [](const Trial& trial) { return trial.epochs == 0; });
  trials = ranked(goal, std::move(trials));
  trials.resize(std::min(trials.size(), kFinalists));
  return trials;
}

int full_epochs(const Trial& trial) { return kFullEpochsGain * integer_at(trial.params, "training.epochs"); }

TrialSpec extension_of(const Trial& trial, int epochs) {
  TrialSpec spec{.point = trial.params, .extends = trial.number};
  spec.point["training.epochs"] = int64_t{epochs};
  return spec;
}

}  // namespace motesmith
