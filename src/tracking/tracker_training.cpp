#include "tracking/tracker_training.h"

#include <climits>

#include "base/cancel.h"
#include "compile/executable.h"
#include "deploy/synthetic_inputs.h"
#include "graph/kernels.h"
#include "graph/program_file.h"
#include "search/coordinate_descent.h"
#include "tracking/detector_training.h"
#include "trials/trial_spec.h"

namespace motesmith {
namespace {

constexpr int kTrackerValuesTried = 7, kTrackerPasses = 2, kDetectionValuesTried = 4;

// What a program's tracker was given in each frame of a clip and its lead-in.
struct RecordedDetections {
  Clip clip;
  Shape rows;  // of one frame
  std::vector<float> values;

  TrackCounts tracked_with(const Point& settings) const {
    const std::vector<float> constants = tracker_constants(settings);
    const int slots = integer_at(settings, "model.max_tracks"), frames = clip.with_lead_in().length();
    std::vector<float> state(MS_TRACKER_HEADER + slots * (MS_TRACK + MS_LOOK)), taken(rows[0]),
        reports(static_cast<size_t>(slots) * MS_REPORT);
    Boxes tracks;
    for (int frame = 0; frame < frames; ++frame) {
      ms_track(state.data(), slots, &values[static_cast<size_t>(frame) * rows[0] * rows[1]], rows[0], rows[1],
               constants.data(), taken.data());
      ms_report_tracks(state.data(), slots, constants.data(), reports.data());
      if (frame >= frames - clip.length()) tracks.push_back(reported_boxes(reports, clip.sequence->footage));
    }
    return clip.counts_of(tracks);
  }
};

StreamRunner quick_stream(const Program& program) {
  return host_stream(for_device(program, {}, INT_MAX, false));
}

class TrackerTraining : public Training {
 public:
  TrackerTraining(const TrackingProblem& problem, const Point& point)
      : problem_(problem), settings_(problem.recipe.with_defaults(point)) {
    if (word_at(settings_, "model.backbone") == kCenterNet)
      detector_.emplace(settings_, problem.data.shape, problem.training_clips, problem.seed_for(point));
  }

  Program untrained() const override {
    return problem_.rules.added_to(program_with(settings_, detector_ ? detector_->untrained() : Graph()));
  }

  TrainingPlan prepare(const std::stop_token& /*cancel*/) override {
    if (!detector_) return {.learns = problem_.has_frames()};
    return {.refits = true,
            .epochs = detector_->epochs(),
            .may_cut_epochs = !problem_.task.overrides.contains("training.steps"),
            .epoch_work = detector_->epoch_work() * (1 + kResumedRefitShare),
            .first_epoch_work = detector_->epoch_work(),
            .resumes = true};
  }

  void set_epochs(int epochs, double /*row_share*/) override { detector_.value().set_epochs(epochs); }

  FitResult fit(int index, const FitRequest& request) override {
    FitResult result = detector_ ? fit_detector(*detector_, index, request) : FitResult{};
    if (index == 0 && !result.is_pruned) tune(request.cancel);
    return result;
  }

  FoldResult add_fold(int /*fold*/) override {
    FoldResult result{.score = measures_.at(problem_.task.metric), .measures = measures_};
    result.measures.erase(kTrackingMetric);
    for (const Clip& clip : problem_.validation_clips) result.examples += clip.length();
    return result;
  }

  void finish_validation(Trial& trial, const std::stop_token& /*cancel*/) override {
    trial.score = measures_.at(problem_.task.metric);
    trial.rules = problem_.task.rules.text;
    const TrackingRecipe& recipe = problem_.recipe;
    for (const auto& tuned : {recipe.tracker_parameters(settings_), recipe.detection_parameters(settings_)}) {
      for (const Parameter& parameter : tuned)
        trial.tuned[parameter.name] = real_at(settings_, parameter.name);
    }
  }

  Program program(int fit) const override {
    return problem_.rules.added_to(program_with(settings_, networks_.at(fit)));
  }

  Artifact artifact(Program program) const override {
    const Bytes window = last_window(program, busiest_of(problem_.validation_clips, kDetectorFrames));
    return {save_program(program), 1, synthetic_windows(program, {window}, 1)};
  }

 private:
  Program program_with(const Point& settings, const Graph& network) const {
    if (detector_) return detector_program(settings, network, problem_.data.shape);
    return problem_.has_frames() ? blob_program(settings, problem_.data.shape)
                                 : tracker_program(settings, problem_.recipe.score_scale());
  }

  FitResult fit_detector(const DetectorTraining& detector, int index, const FitRequest& request) {
    std::function<bool(const Graph&)> passes_rung;
    if (request.passes_rung) {
      passes_rung = [&](const Graph& network) {
        return request.passes_rung(score_of(recorded(settings_, network, request.cancel), settings_));
      };
    }
    const Trained trained =
        detector.trained(index == 0 ? problem_.training_clips : problem_.refit_clips, request, passes_rung);
    networks_.at(index) = trained.network;
    return {.epochs = trained.epochs,
            .passes = trained.passes,
            .total_passes = trained.checkpoint ? trained.checkpoint->passes : 0,
            .training_s = trained.seconds,
            .work = detector.epoch_work() * trained.passes,
            .checkpoint = trained.checkpoint ? save_checkpoint(*trained.checkpoint) : Bytes(),
            .is_pruned = trained.is_given_up};
  }

  // The tracks feed back into a detector's input, but change its detections little. So the tracker is tuned
  // on recorded detections, and only the result is scored with the whole program.
  void tune(const std::stop_token& cancel) {
    const auto tune_tracker = [&](const std::vector<RecordedDetections>& detections) {
      settings_ =
          coordinate_descent(problem_.recipe.tracker_parameters(settings_), settings_, kTrackerValuesTried,
                             kTrackerPasses, [&](const Point& tried) { return score_of(detections, tried); });
    };
    if (problem_.has_frames()) {
      tune_tracker(recorded(settings_, networks_[0], cancel));
      std::map<Point, std::vector<RecordedDetections>> runs;
      settings_ =
          coordinate_descent(problem_.recipe.detection_parameters(settings_), settings_,
                             kDetectionValuesTried, 1, [&](const Point& tried) {
                               return score_of(runs[tried] = recorded(tried, networks_[0], cancel), tried);
                             });
      if (!detector_) tune_tracker(runs.at(settings_));
    }
    const Program program = program_with(settings_, networks_[0]);
    const StreamRunner run = quick_stream(program);
    TrackCounts counts;
    for (const Clip& clip : problem_.validation_clips) {
      throw_if_cancelled(cancel);
      counts += clip.counts_of(results_in(clip, program, run).tracks);
    }
    measures_ = counts.measures();
  }

  std::vector<RecordedDetections> recorded(const Point& settings, const Graph& network,
                                           const std::stop_token& cancel) const {
    const Program program = giving_detections(program_with(settings, network));
    const StreamRunner run = quick_stream(program);
    std::vector<RecordedDetections> clips;
    for (const Clip& clip : problem_.validation_clips) {
      throw_if_cancelled(cancel);
      clips.push_back({clip, program.entry(kFollowEntry).graph.outputs[0]->type.shape,
                       run(samples_of(clip.with_lead_in(), program), {})});
    }
    return clips;
  }

  double score_of(const std::vector<RecordedDetections>& clips, const Point& settings) const {
    TrackCounts counts;
    for (const RecordedDetections& detections : clips) counts += detections.tracked_with(settings);
    return counts.measures().at(problem_.task.metric);
  }

  const TrackingProblem& problem_;
  Point settings_;  // the point, and the thresholds that are tuned to its detections
  std::optional<DetectorTraining> detector_;
  std::array<Graph, 2> networks_;  // The first is validated, and the second is refitted.
  Measures measures_;
};

}  // namespace

std::unique_ptr<Training> tracker_training(const TrackingProblem& problem, const Point& point) {
  return std::make_unique<TrackerTraining>(problem, point);
}

}  // namespace motesmith
