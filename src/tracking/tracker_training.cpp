#include "tracking/tracker_training.h"

#include <climits>
#include "base/cancel.h"
#include "deploy/synthetic_inputs.h"
#include "graph/program_file.h"
#include "search/coordinate_descent.h"
#include "tracking/detector_training.h"

namespace motesmith {
namespace {

constexpr int kThresholdsTried = 7;

class TrackerTraining : public Training {
 public:
  TrackerTraining(const TrackingProblem& problem, const Point& point)
      : problem_(problem), settings_(problem.recipe.with_defaults(point)) {
    if (problem.detects())
      detector_.emplace(point, problem.data.shape, problem.training_clips, problem.seed_for(point));
  }

  Program untrained() const override {
    if (!detector_) return program_with(settings_, {});
    return program_with(
        settings_, DetectorTraining(settings_, problem_.data.shape, problem_.training_clips, 0).untrained());
  }

  TrainingPlan prepare(const std::stop_token& /*cancel*/) override {
    if (!detector_) return {.learns = false};
    return {.epochs = detector_->epochs(),
            .may_cut_epochs = !problem_.task.overrides.contains("training.steps"),
            .epoch_work = detector_->epoch_work(),
            .first_epoch_work = detector_->epoch_work()};
  }

  void set_epochs(int epochs, double /*row_share*/) override { detector_.value().set_epochs(epochs); }

  FitResult fit(int /*index*/, const FitRequest& request) override {
    FitResult result = detector_ ? fit_detector(request) : FitResult{};
    if (result.is_pruned) return result;
    std::map<Point, Measures> tried;
    settings_ = coordinate_descent(
        problem_.recipe.tuned(), settings_, kThresholdsTried, 1, [&](const Point& thresholds) {
          tried[thresholds] = validated(program_with(thresholds, network_), request.cancel);
          return tried[thresholds].at(problem_.task.metric);
        });
    measures_ = tried.at(settings_);
    return result;
  }

  FoldResult add_fold(int /*fold*/) override {
    FoldResult result{.score = measures_.at(problem_.task.metric), .measures = measures_};
    result.measures.erase(kTrackingMetric);
    for (const Clip& clip : problem_.validation_clips) result.examples += clip.end - clip.first;
    return result;
  }

  void finish_validation(Trial& trial, const std::stop_token& /*cancel*/) override {
    trial.score = measures_.at(problem_.task.metric);
    for (const Parameter& parameter : problem_.recipe.tuned())
      trial.tuned[parameter.name] = real_at(settings_, parameter.name);
  }

  Program program(int /*fit*/) const override { return program_with(settings_, network_); }

  Artifact artifact(Program program) const override {
    const Bytes window = last_window(program, busiest_of(problem_.validation_clips, kDetectorFrames));
    return {save_program(program), 1, synthetic_windows(program, {window}, 1)};
  }

 private:
  Program program_with(const Point& settings, const Graph& network) const {
    return detector_ ? detector_program(settings, network, problem_.data.shape) : tracker_program(settings);
  }

  // At a rung, the detector is scored with the default thresholds.
  FitResult fit_detector(const FitRequest& request) {
    std::function<bool(const Graph&)> passes_rung;
    if (request.passes_rung) {
      passes_rung = [&](const Graph& network) {
        return request.passes_rung(
            validated(program_with(settings_, network), request.cancel).at(problem_.task.metric));
      };
    }
    const Trained trained = detector_->trained(passes_rung, request.cancel);
    network_ = trained.network;
    return {.epochs = trained.epochs,
            .passes = trained.passes,
            .training_s = trained.seconds,
            .work = detector_->epoch_work() * trained.epochs,
            .is_pruned = trained.is_given_up};
  }

  Measures validated(const Program& program, const std::stop_token& cancel) const {
    const StreamRunner run = host_stream(for_device(program, {}, INT_MAX, false));
    TrackCounts counts;
    for (const Clip& clip : problem_.validation_clips) {
      throw_if_cancelled(cancel);
      counts += count_tracks(clip.truth(), tracks_in(clip, program, run));
    }
    return counts.measures();
  }

  const TrackingProblem& problem_;
  Point settings_;  // the point, and the thresholds that are tuned to its detector
  std::optional<DetectorTraining> detector_;
  Graph network_;
  Measures measures_;
};

}  // namespace

std::unique_ptr<Training> tracker_training(const TrackingProblem& problem, const Point& point) {
  return std::make_unique<TrackerTraining>(problem, point);
}

}  // namespace motesmith
