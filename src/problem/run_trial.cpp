#include "problem/run_trial.h"

#include <fmt/core.h>
#include <algorithm>
#include <climits>

#include "base/stopwatch.h"
#include "graph/program_file.h"
#include "problem/pruning.h"
#include "train/trainer.h"
#include "trials/budget.h"

namespace motesmith {
namespace {

// A fit of less work than this is not worth scoring at the rungs.
constexpr double kLeastPrunedWork = 2e10;
constexpr int kFewestEpochs = 3;
constexpr double kLeastRowShare = 0.1, kLeastHurriedShare = 0.4, kLeastFitS = 0.1;
// Even where limits are only penalised, a program this far past one is not worth training.
constexpr double kMostPenalisedUsage = 4;

// A program whose estimated costs are within this share of each limit is built only once it is trained.
constexpr double kMostTrustedUsage = 0.6;

// Emulating further windows of a slower program would take longer than a quick training does.
constexpr int64_t kMostCheckedCycles = 1'000'000;
// A trial that is further behind than this would not help an ensemble.
constexpr double kMostMemberDeficit = 0.15;

struct TimedFit {
  FitResult result;
  std::vector<double> rung_scores;
  double seconds = 0;
};

class TrialRun {
 public:
  TrialRun(const Problem& problem, const TrialSpec& spec, Device* device, JobQueue& queue,
           const std::stop_token& cancel)
      : problem_(problem),
        spec_(spec),
        device_(device),
        queue_(queue),
        relay_(cancel, [this] { stop_.request_stop(); }),
        training_(problem.begin_training(spec.point)),
        trial_{.params = spec.point, .extends = spec.extends} {}

  ~TrialRun() {
    stop_.request_stop();
    for (const auto& job : jobs_) job->withdraw();
  }

  Evaluation run() try {
    if (!screen(training_->untrained()) && !is_penalised()) return {trial_};
    plan_ = training_->prepare(stop_.get_token());
    trial_.work += plan_.work;
    fits_.resize(plan_.fits());
    timings_.fits = plan_.fits();
    timings_.other_s = watch_.seconds();
    if (!limit_epochs() || !validate()) return {trial_};
    const Stopwatch tuning;
    training_->finish_validation(trial_, stop_.get_token());
    timings_.other_s += tuning.seconds();
    return trial_.state == TrialState::infeasible ? Evaluation{trial_} : finish();
  } catch (const Diverged& error) {
    end(TrialState::failed, error.what());
    return {trial_};
  }

 private:
  // Gives false, so that a step can return it.
  bool end(TrialState state, std::string detail) {
    trial_.state = state;
    trial_.detail = std::move(detail);
    if (state != TrialState::stopped && !is_penalised()) trial_.score.reset();
    return false;
  }

  // A penalised trial is validated although it is over a limit, and stays infeasible.
  bool is_penalised() const {
    return problem_.task.search.strategy.over_limit == OverLimit::penalise &&
           trial_.state == TrialState::infeasible && trial_.costs &&
           worst_usage(trial_.usage) <= kMostPenalisedUsage;
  }

  // Records the program's costs, and says whether it is within the limits.
  bool measure(const MeasurementJob& job, const std::vector<Bytes>& inputs = {}) {
    const Stopwatch watch;
    const Costing costing = job.cost(device_, stop_.get_token(), inputs);
    is_measured_ = true;
    timings_.measuring_s = watch.seconds();
    timings_.window_s = costing.host_window_s;
    return record_costs(costing, trial_) || end(trial_.state, trial_.detail);
  }

  // Does the same for a program that will not ship. An estimate serves unless a limit is near, or the goal
  // weighs the costs.
  bool screen(const Program& program) {
    const MeasurementJob job = problem_.measurement_job(spec_.point, program);
    if (!device_ || !problem_.goal.is_score_alone()) return measure(job);
    const Costing estimate = job.cost(nullptr, {});
    return worst_usage(estimate.usage) <= (training_->is_quick() ? 1 : kMostTrustedUsage)
               ? record_costs(estimate, trial_)
               : measure(job);
  }

  // Cuts the epochs to the work limit, and then the rows of each, so that one large candidate cannot use up a
  // short search.
  bool limit_epochs() {
    if (!plan_.may_cut_epochs || spec_.extends) return true;
    const double affordable = spec_.work_limit / plan_.epoch_work;
    is_cut_ = affordable < plan_.epochs;
    plan_.epochs =
        std::min(plan_.epochs, static_cast<int>(std::clamp<double>(affordable, kFewestEpochs, INT_MAX)));
    const double least = plan_.resumes ? kLeastRowShare * kFewestEpochs : kFewestEpochs / 2.0;
    if (plan_.resumes) row_share_ = std::clamp(affordable / plan_.epochs, kLeastRowShare, 1.0);
    training_->set_epochs(plan_.epochs, row_share_);
    return affordable >= least || spec_.incumbents.empty() ||
           end(TrialState::stopped, "too expensive to train in a search of this length");
  }

  bool is_long() const { return plan_.first_epoch_work * plan_.epochs * row_share_ > kLeastPrunedWork; }
  bool records_curves() const { return traits_of(problem_.task.search.strategy).reads_curves; }

  // True if the refit goes on from the first fold. With a core to itself, a final's goes on from its
  // parent's.
  bool refit_waits() const {
    return plan_.resumes && !(spec_.extends && has_parent() && has_core_for_refit(plan_.folds, spec_.cores));
  }

  // Shares the time that is left among this fit and those that must follow it.
  double seconds_for(int index) const {
    if (!spec_.seconds || !plan_.resumes || !is_long()) return INFINITY;
    const int rounds = (plan_.folds - 1) / spec_.cores + 1 - std::min(index, plan_.folds - 1) / spec_.cores;
    const double fits = index == plan_.folds ? 1 : rounds + (refit_waits() ? kResumedRefitShare : 0);
    const double share = (*spec_.seconds - watch_.seconds()) / fits;
    if (spec_.extends || spec_.incumbents.empty()) return std::max(share, kLeastFitS);
    // A trial that is hurried more than this would only mislead the search, so it is left to be cancelled.
    const double usual_s = plan_.first_epoch_work * plan_.epochs * row_share_ / work_per_second();
    return std::max(share, kLeastHurriedShare * usual_s * (index == plan_.folds ? kResumedRefitShare : 1));
  }

  bool has_parent() const { return std::ssize(spec_.checkpoints) == plan_.fits(); }

  // A trial that can afford its whole schedule starts afresh, so that its score shows what its own settings
  // do.
  Bytes parent_of(int index) const {
    if (index == plan_.folds && refit_waits()) return fits_[0].result.checkpoint;
    const bool inherits = spec_.extends || (is_cut_ && !records_curves());
    return plan_.resumes && has_parent() && inherits ? spec_.checkpoints[index] : Bytes();
  }

  bool stops_early() const { return plan_.stops_early && !spec_.extends; }

  // Only the first fit stops early, is pruned, or records curves.
  FitRequest first_request(std::vector<double>& rung_scores) const {
    FitRequest request{
        .stops_early = stops_early(), .records_curves = records_curves(), .cancel = stop_.get_token()};
    if (spec_.extends || !plan_.scores_task_metric || !is_long()) return request;
    request.passes_rung = [&rung_scores, &thresholds = spec_.pruning_thresholds](double score) {
      const size_t rung = rung_scores.size();
      rung_scores.push_back(score);
      return rung >= thresholds.size() || score >= thresholds[rung].score;
    };
    return request;
  }

  void run_fit(int index) {
    const Stopwatch watch;
    TimedFit& fit = fits_[index];
    FitRequest request =
        index == 0 ? first_request(fit.rung_scores) : FitRequest{.cancel = stop_.get_token()};
    request.seconds = seconds_for(index);
    request.parent = parent_of(index);
    request.resumes = spec_.extends || (index == plan_.folds && refit_waits());
    fit.result = training_->fit(index, request);
    fit.seconds = watch.seconds();
  }

  // A cut trial's epochs say what it amounts to, so that a fresh training for that many is comparable.
  int epochs_of(const FitResult& fit) const {
    return is_cut_ && fit.total_passes > 0 ? std::max(static_cast<int>(std::lround(fit.total_passes)), 1)
                                           : fit.epochs;
  }

  // A first fit that may stop early runs alone, since it decides the others' epochs.
  const TimedFit& await_fit(int index) {
    const bool sets_epochs = index == 0 && stops_early();
    const int ready = index == 0 && refit_waits() ? plan_.folds : plan_.fits();
    while (std::ssize(jobs_) < (sets_epochs ? 1 : ready))
      jobs_.push_back(queue_.offer([this, next = static_cast<int>(jobs_.size())] { run_fit(next); }));
    jobs_[index]->finish();
    const TimedFit& fit = fits_[index];
    trial_.work += fit.result.work;
    if (index == 0) trial_.epochs = epochs_of(fit.result);
    if (sets_epochs) training_->set_epochs(fit.result.epochs, row_share_);
    return fit;
  }

  bool passes_first_fit(const TimedFit& fit) {
    trial_.rung_scores = fit.rung_scores;
    trial_.curves = fit.result.curves;
    if (!fit.result.is_pruned)
      return !plan_.is_sized_by_training || screen(training_->program(0)) || is_penalised();
    const size_t rung = fit.rung_scores.size() - 1;
    trial_.score = fit.rung_scores[rung] + spec_.pruning_thresholds[rung].median_gain;
    return end(TrialState::stopped,
               fmt::format("in the worse half after {:.0f}% of its training", 100 * kRungs[rung]));
  }

  bool validate() {
    for (int fold = 0; fold < plan_.folds; ++fold) {
      const TimedFit& fit = await_fit(fold);
      if (fold == 0 && !passes_first_fit(fit)) return false;
      const FoldResult result = training_->add_fold(fold);
      trial_.fold_scores.push_back(result.score);
      trial_.measures = result.measures;
      // After the last fit, stopping would save nothing. It would save little of a closed form, which may yet
      // serve as a baseline or in an ensemble.
      if (!plan_.scores_task_metric || fold + 1 == plan_.fits() || training_->is_quick()) continue;
      const auto loss =
          FoldRace(problem_.goal, trial_).loss_to(spec_.incumbents, plan_.folds, result.examples);
      if (!loss) continue;
      trial_.score = loss->projected_score;
      return end(TrialState::stopped,
                 fmt::format("behind trial {} after {} of {} folds", loss->incumbent, fold + 1, plan_.folds));
    }
    return true;
  }

  Evaluation finish() {
    if (plan_.refits) await_fit(plan_.folds);
    const Stopwatch finishing;
    Program program = training_->program(plan_.fits() - 1);
    training_->describe(trial_);
    if (std::string objection = problem_.objection(spec_.point, program); !objection.empty()) {
      end(TrialState::failed, std::move(objection));
      return {trial_};
    }
    const bool is_slow = trial_.costs && trial_.costs->cycles > kMostCheckedCycles && training_->is_quick();
    if ((plan_.learns || !is_measured_) &&
        !measure(problem_.measurement_job(spec_.point, program),
                 is_slow ? std::vector<Bytes>() : training_->check_inputs()))
      return {trial_};
    trial_.state = TrialState::complete;
    const auto& [first, rung_scores, seconds] = fits_[0];
    if (first.passes > 0) timings_.epoch_s = first.training_s / first.passes;
    timings_.fit_overhead_s = seconds - first.training_s;
    Evaluation evaluation{trial_, training_->artifact(std::move(program)), timings_};
    if (spec_.incumbents.empty() || *trial_.score > *spec_.incumbents[0].score - kMostMemberDeficit)
      evaluation.artifact->held_out = training_->held_out();
    evaluation.timings.other_s += finishing.seconds();
    if (!plan_.resumes) return evaluation;
    evaluation.timings.passes = first.total_passes;
    for (TimedFit& fit : fits_) evaluation.checkpoints.push_back(std::move(fit.result.checkpoint));
    return evaluation;
  }

  const Problem& problem_;
  const TrialSpec& spec_;
  Device* device_;
  JobQueue& queue_;
  Stopwatch watch_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> relay_;
  std::unique_ptr<Training> training_;
  Trial trial_;
  TrainingPlan plan_;
  double row_share_ = 1;
  bool is_cut_ = false, is_measured_ = false;
  TrialTimings timings_;
  std::vector<TimedFit> fits_;
  std::vector<std::shared_ptr<Job>> jobs_;
};

Evaluation run_ensemble(const Problem& problem, const TrialSpec& spec, Device* device,
                        const std::stop_token& cancel) {
  Trial trial{.params = spec.point};
  for (const Member& member : spec.members) trial.members.push_back(member.trial.number);
  const Program program = problem.averaged(spec.members, trial);
  if (std::string objection = problem.objection(spec.point, program); !objection.empty())
    return {{.params = spec.point, .detail = std::move(objection), .members = trial.members}};
  const Stopwatch watch;
  const Costing costing = problem.measurement_job(spec.point, program).cost(device, cancel);
  if (!record_costs(costing, trial)) {
    trial.score.reset();
    return {trial};
  }
  trial.state = TrialState::complete;
  const Artifact& first = spec.members[0].artifact;
  return {trial,
          Artifact{save_program(program), first.stride, first.sample_windows},
          {.measuring_s = watch.seconds(), .window_s = costing.host_window_s}};
}

}  // namespace

Evaluation run_trial(const Problem& problem, const TrialSpec& spec, Device* device, JobQueue& jobs,
                     const std::stop_token& cancel) {
  const auto failure = [&](const char* why) {
    return Evaluation{{.params = spec.point, .detail = why, .extends = spec.extends}};
  };
  if (!spec.members.empty()) return run_ensemble(problem, spec, device, cancel);
  try {
    return TrialRun(problem, spec, device, jobs, cancel).run();
  } catch (const TooLarge& error) {
    return failure(error.what());
  } catch (const std::bad_alloc&) {
    return failure("this machine ran out of memory for it; fewer --jobs or a longer stride needs less");
  }
}

bool fits_untrained(const Problem& problem, const Point& point, Device* device) try {
  if (!problem.seems_to_fit(point)) return false;
  Trial trial;
  return record_costs(
      problem.measurement_job(point, problem.begin_training(point)->untrained()).cost(device, {}), trial);
} catch (const TooLarge&) {
  return false;
} catch (const std::bad_alloc&) {
  return false;
}

}  // namespace motesmith
