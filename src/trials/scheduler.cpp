#include "trials/scheduler.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <limits>

#include "trials/budget.h"
#include "trials/ranking.h"

namespace motesmith {
namespace {

// To prefer cheap programs, the strategy sees a score that is lower by up to this much, in proportion to how
// much of the limits the program uses.
constexpr double kCostWeight = 0.004;
// A regression's score has no floor, and one very bad trial would flatten the model of all the others.
constexpr double kLeastScore = -0.1;

constexpr int kTrialsForEachEnsemble = 20;
constexpr size_t kPromisingStarts = 10;
constexpr int kTrialsForEachFinal = 12, kMostCountedGain = 4;
// A final trains a leading trial again, for longer. Finals get at most the first share of a search's time,
// and one is planned to take at most the second share of the time that is left.
constexpr double kFinalsShare = 0.4, kPlannedShare = 0.85;
constexpr double kMostWaitedShare = 0.2;  // of a final's time
// A refit has up to this many times the rows of a fold.
constexpr double kRefitRows = 1.25;
constexpr double kOverheadMargin = 1.1, kFirstTrainingShare = 0.65;
// A final that cannot multiply the epochs by at least this much would gain nothing.
constexpr double kLeastEpochsGain = 1.5, kLeastResumedGain = 1.25;
// A trial this far behind the best is not worth a final.
constexpr double kFinalistMargin = 0.03, kLeastFinalGain = 0.01;

Observation observation_of(const Goal& goal, Trial trial) {
  Observation observation{.point = trial.params,
                          .usage = trial.usage,
                          .work = trial.work,
                          .curves = trial.curves,
                          .reason = trial.reason,
                          .number = trial.number};
  if (!trial.score) return observation;
  if (trial.costs) trial.score = std::max(*trial.score, kLeastScore);
  observation.score = merit_of(goal, trial) - (goal.is_score_alone() ? kCostWeight * mean_usage(trial) : 0);
  if (goal.method == Goal::Method::pareto) observation.objectives = goal.gains(measures_of(trial));
  return observation;
}

// The time of a trial's training on that many cores, in units of its first fit's.
double rounds_of(const TrialTimings& timings, int cores) {
  const int folds = timings.fits - 1, rounds = (timings.fits + cores - 1) / cores;
  return timings.passes > 0 && !has_core_for_refit(folds, cores) ? rounds - 1 + kResumedRefitShare
                                                                 : kRefitRows * rounds;
}

// The time that it takes beside its training.
double overhead_of(const TrialTimings& timings, int cores) {
  const int rounds = (timings.fits + cores - 1) / cores;
  return kOverheadMargin * (timings.other_s + timings.fit_overhead_s * rounds);
}

bool has_number(const std::vector<Trial>& trials, int number) {
  return std::ranges::count(trials, number, &Trial::number) > 0;
}

int shared_settings(const Point& point, const Point& other) {
  return static_cast<int>(std::ranges::count_if(point, [&](const auto& setting) {
    return other.contains(setting.first) && other.at(setting.first) == setting.second;
  }));
}

// A worker that cannot help with another's long trial needs more trials of its own to be proposed ahead.
int planned_jobs(const SearchProblem& problem) {
  return problem.shares_fits ? problem.jobs : 2 * problem.jobs;
}

std::unique_ptr<Strategy> strategy_for(SearchProblem& problem, const Study& study) {
  StrategyOptions options{problem.settings.strategy,
                          problem.starts,
                          {},
                          std::bind_front(&SearchProblem::fits, &problem),
                          planned_jobs(problem),
                          std::bind_front(&SearchProblem::fit_start, &problem)};
  for (const Trial& trial : study.earlier_trials())
    options.earlier.push_back(observation_of(problem.goal, trial));
  return make_strategy(problem.space, options);
}

}  // namespace

Scheduler::Scheduler(SearchProblem& problem, Study& study)
    : problem_(problem),
      goal_(problem.goal),
      study_(study),
      lag_(3 * (planned_jobs(problem) - 1)),
      strategy_(strategy_for(problem, study)),
      held_out_(study.held_out_outputs()) {
  for (const auto& [number, test_result] : study.test_results()) tested_.insert(number);
  for (Trial& trial : study.trials()) {
    if (trial.extends) extended_.insert(*trial.extends);
    finished_[trial.number] = std::move(trial);
  }
}

int Scheduler::first_free_number() const {
  auto number = static_cast<int>(told_.size());
  while (finished_.contains(number) || running_.contains(number)) ++number;
  return number;
}

// A timed final that gained much is still learning, so it may have a final of its own.
bool Scheduler::may_lead(const Trial& trial) const {
  if (!trial.extends) return trial.members.empty();
  return !problem_.settings.trials && trial.state == TrialState::complete &&
         goal_.merit(measures_of(trial)) >
             goal_.merit(measures_of(finished_.at(*trial.extends))) + kLeastFinalGain;
}

// Finals are kept from the strategy. Their epochs lie outside the space, and shorter trials cannot fairly be
// compared with them.
void Scheduler::tell_until(int end) {
  while (std::ssize(told_) < end && finished_.contains(static_cast<int>(told_.size()))) {
    const Trial& trial = told_.emplace_back(finished_.at(static_cast<int>(told_.size())));
    if (!trial.is_derived()) {
      strategy_->tell(observation_of(goal_, trial));
      incumbents_.push_back(trial);
      incumbents_ = pareto_front(goal_, ranked(goal_, std::move(incumbents_)));
    }
    if (!may_lead(trial)) continue;
    leaders_.push_back(trial);
    const std::vector<Trial> contenders = std::exchange(leaders_, finalists(goal_, leaders_));
    for (const Trial& other : contenders) {
      if (other.state == TrialState::complete && other.epochs > 0 && !has_number(leaders_, other.number))
        former_leaders_[other.number] = trial.number;
    }
  }
}

TrialTimings Scheduler::timings_of(const Trial& trial) const {
  if (timings_.contains(trial.number)) return timings_.at(trial.number);
  // The trial ran before the search was resumed, so its timings are guessed, for a slow core.
  const auto fits = static_cast<int>(trial.fold_scores.size()) + 1;
  return {.fits = fits,
          .epoch_s = 2 * trial.work / work_per_second() / fits / std::max(trial.epochs, 1),
          .other_s = 1};
}

double Scheduler::ending_s(const Trial& best) {
  const std::lock_guard lock(mutex_);
  TrialTimings timings = timings_of(best);
  // A stored test is not run again, so its windows take no time. A time of exactly 0 would mean that it is
  // unknown.
  if (tested_.contains(best.number)) timings.window_s = std::numeric_limits<double>::min();
  return problem_.ending_s(best, timings);
}

std::vector<Trial> Scheduler::open_finalists() const {
  if (!problem_.has_finals) return {};
  std::vector<Trial> open = leaders_;
  const double best = incumbents_.empty() ? 0 : merit_of(goal_, incumbents_[0]);
  std::erase_if(open, [&](const Trial& trial) {
    return extended_.contains(trial.number) || merit_of(goal_, trial) < best - kFinalistMargin;
  });
  return open;
}

std::optional<TrialSpec> Scheduler::counted_final(int number) const {
  const std::vector<Trial> open = open_finalists();
  // A final at the very end would leave the other workers idle, so it starts this many trials sooner,
  // provided that some results are known by then.
  const int total = *problem_.settings.trials, left = total - number;
  const int wanted = (kMostCountedGain - 1) * std::max(planned_jobs(problem_) / 2 - 1, 0);
  const int tail = total - 2 * wanted > lag_ ? wanted : 0;
  const auto is_due = [](int at) { return (at + 1) % kTrialsForEachFinal == 0; };
  if (left <= tail || open.empty() || !(is_due(number) || (left <= 2 * tail && is_due(number + tail))))
    return std::nullopt;
  return extension_of(open[0], std::min(full_epochs(open[0]), kMostCountedGain * open[0].epochs));
}

std::optional<TrialSpec> Scheduler::timed_final(double seconds_left, int cores) const {
  std::optional<TrialSpec> first;
  double wanted_s = 0, trial_s = 0;
  const bool has_starts_left =
      finished_.size() + running_.size() < std::min(problem_.starts.size(), kPromisingStarts);
  for (const Trial& trial : open_finalists()) {
    // An early start promises more than further epochs do, unless the work limit cut this trial's epochs.
    if (has_starts_left && trial.work < problem_.work_limit / 2) continue;
    const TrialTimings timings = timings_of(trial);
    const double epoch_s = timings.epoch_s * rounds_of(timings, cores),
                 overhead_s = overhead_of(timings, cores);
    // A final that resumes follows the clock, so only one that starts afresh needs a margin.
    const bool resumes = timings.passes > 0;
    const double affordable =
        timings.passes + ((resumes ? 1 : kPlannedShare) * seconds_left - overhead_s) / epoch_s;
    const double epochs = std::min<double>(std::floor(affordable), full_epochs(trial));
    if (epochs < (resumes ? kLeastResumedGain * timings.passes : kLeastEpochsGain * trial.epochs)) continue;
    if (!first) {
      first = extension_of(trial, static_cast<int>(epochs));
      first->seconds = seconds_left - overhead_s;
      trial_s = overhead_of(timings, 1) + timings.epoch_s * timings.passes * rounds_of(timings, 1);
    }
    const double own_s = (overhead_s + epoch_s * (full_epochs(trial) - timings.passes)) / kPlannedShare;
    wanted_s = cores == problem_.jobs ? wanted_s + own_s : std::max(wanted_s, own_s);
  }
  // The finals start now if another round of trials would take most of itself out of their time.
  const double horizon_s = std::min(kFinalsShare * *problem_.settings.time_s + trial_s / 2,
                                    wanted_s + problem_.work_limit / work_per_second() / cores);
  return seconds_left <= horizon_s ? first : std::nullopt;
}

std::optional<TrialSpec> Scheduler::ensemble() {
  std::vector<Member> contenders;
  for (const Trial& trial : ranked(goal_, told_)) {
    if (held_out_.contains(trial.number))
      contenders.push_back({trial, {.held_out = held_out_.at(trial.number)}});
  }
  const std::vector<int> numbers = problem_.ensemble_of(contenders);
  if (numbers.empty() || std::ranges::count(told_, numbers, &Trial::members) > 0) return std::nullopt;
  await_storage();
  TrialSpec spec{.point = told_.at(numbers[0]).params};
  for (const int number : numbers)
    spec.members.emplace_back(Member{told_.at(number), study_.artifact(number)}).artifact.held_out =
        held_out_.at(number);
  return spec;
}

std::optional<TrialSpec> Scheduler::last_trial() {
  const std::lock_guard lock(mutex_);
  running_.clear();
  const int number = first_free_number();
  tell_until(number);
  std::optional<TrialSpec> spec = ensemble();
  if (spec) running_[number] = *spec;
  return spec;
}

// A resumed search finishes one new trial however short its time, so hurrying would only spoil that trial.
bool Scheduler::owes_trial() const { return !finished_.empty() && timings_.empty(); }

// Before any trial is complete, neither its overhead nor the time for the final test is known.
double Scheduler::training_seconds(double seconds_left) const {
  if (incumbents_.empty()) return kFirstTrainingShare * seconds_left;
  return seconds_left - overhead_of(timings_of(incumbents_[0]), 1);
}

std::optional<TrialSpec> Scheduler::proposal(int number) {
  std::map<int, Point> untold;
  for (const auto& [other, spec] : running_) {
    if (!spec.extends && spec.members.empty()) untold[other] = spec.point;
  }
  for (auto trial = finished_.lower_bound(static_cast<int>(told_.size())); trial != finished_.end();
       ++trial) {
    if (!trial->second.is_derived()) untold[trial->first] = trial->second.params;
  }
  std::vector<Point> pending;
  pending.reserve(untold.size());
  for (const auto& [other, point] : untold) pending.push_back(point);
  const std::optional<Proposal> proposed = strategy_->ask(number, pending);
  is_exhausted_ = !proposed;
  if (!proposed) return std::nullopt;
  // If the goal weighs costs too, a weaker score is no reason to prune a trial.
  const std::vector<PruningThreshold> pruning_thresholds =
      goal_.is_score_alone() ? halving_thresholds(told_) : std::vector<PruningThreshold>();
  return TrialSpec{proposed->point,     incumbents_,  pruning_thresholds,
                   problem_.work_limit, std::nullopt, proposed->reason};
}

std::vector<Bytes> Scheduler::checkpoints_for(const TrialSpec& spec) {
  if (leaders_.empty()) return {};
  const auto nearest = std::ranges::max_element(
      leaders_, {}, [&](const Trial& leader) { return shared_settings(spec.point, leader.params); });
  await_storage();
  return study_.checkpoints(spec.extends.value_or(nearest->number));
}

// A resumed search proposes its unfinished trials again, from the leaders of their time. So a former leader's
// checkpoints stay until no such trial can need them.
std::vector<int> Scheduler::take_unneeded() {
  const int first_unfinished =
      std::min(first_free_number(), running_.empty() ? INT_MAX : running_.begin()->first);
  std::vector<int> unneeded;
  for (const auto& [former, displacer] : former_leaders_) {
    if (displacer < first_unfinished - lag_) unneeded.push_back(former);
  }
  for (const int former : unneeded) former_leaders_.erase(former);
  return unneeded;
}

Scheduler::Turn Scheduler::next(double seconds_left) {
  const std::lock_guard lock(mutex_);
  Turn given = turn(seconds_left);
  await_storage();
  return given;
}

void Scheduler::await_storage() {
  if (storage_.valid()) storage_.get();
}

Scheduler::Turn Scheduler::turn(double seconds_left) {
  const std::optional<int> total = problem_.settings.trials;
  if (is_exhausted_ || (total && std::ssize(finished_) + std::ssize(running_) >= *total))
    return {.is_over = running_.empty()};
  const int number = first_free_number();
  tell_until(total ? number - lag_ : number);
  if (total && std::ssize(told_) < number - lag_) return {};

  if (auto averaged = total && (number + 1) % kTrialsForEachEnsemble == 0 ? ensemble() : std::nullopt)
    return {running_[number] = *std::move(averaged)};

  const bool waits = !total && problem_.shares_fits;
  const auto is_final = [](const auto& entry) { return entry.second.extends.has_value(); };
  if (waits && std::ranges::any_of(running_, is_final)) return {};
  int cores = waits ? problem_.jobs : 1;
  std::optional<TrialSpec> spec = total ? counted_final(number) : timed_final(seconds_left, cores);
  // On one machine, a timed final has all the cores, and so comes after every other result. But it does not
  // wait long for a slow trial, if the free cores can do.
  if (waits && spec && !running_.empty()) {
    final_due_s_ = std::max(final_due_s_, seconds_left);
    if (seconds_left > (1 - kMostWaitedShare) * final_due_s_) return {};
    cores -= static_cast<int>(running_.size());
    if (spec = timed_final(seconds_left, cores); !spec) return {};
  }
  final_due_s_ = 0;
  if (spec) {
    extended_.insert(*spec->extends);
    spec->cores = cores;
  } else if (spec = proposal(number); !spec) {
    return {};
  } else if (!total && !owes_trial()) {
    spec->seconds = training_seconds(seconds_left);
  }
  running_[number] = *spec;
  spec->checkpoints = checkpoints_for(*spec);
  return {spec};
}

void Scheduler::finish(Evaluation evaluation) {
  const std::lock_guard lock(mutex_);
  Trial& trial = evaluation.trial;
  const auto mine = std::ranges::find_if(running_, [&](const auto& entry) {
    return entry.second.point == trial.params && entry.second.extends == trial.extends &&
           std::ranges::equal(entry.second.members, trial.members, {},
                              [](const Member& member) { return member.trial.number; });
  });
  // Taking the lowest running number, and leaving this one to its worker, keeps the numbers free of gaps.
  const auto slot = problem_.settings.trials ? mine : running_.begin();
  trial.reason = mine->second.reason;
  std::swap(mine->second, slot->second);
  trial.number = slot->first;
  if (evaluation.artifact && !evaluation.artifact->held_out.empty())
    held_out_[trial.number] = evaluation.artifact->held_out;
  // Only a leader can be a parent.
  std::vector<Trial> contenders = leaders_;
  contenders.push_back(trial);
  if (!may_lead(trial) || !has_number(finalists(goal_, contenders), trial.number))
    evaluation.checkpoints.clear();
  await_storage();
  storage_ = std::async(std::launch::async | std::launch::deferred,
                        [this, trial, artifact = std::move(evaluation.artifact),
                         checkpoints = std::move(evaluation.checkpoints), unneeded = take_unneeded()] {
                          for (const int former : unneeded) study_.drop_checkpoints(former);
                          study_.add(trial, artifact, checkpoints);
                          // The trial is announced only now, so that one which the disk refused is never
                          // reported.
                          unreported_.push_back(trial);
                        });
  running_.erase(slot);
  timings_[trial.number] = evaluation.timings;
  finished_[trial.number] = trial;
}

std::vector<Trial> Scheduler::take_finished() {
  const std::lock_guard lock(mutex_);
  await_storage();
  return std::exchange(unreported_, {});
}

}  // namespace motesmith
