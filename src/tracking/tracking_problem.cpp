#include "tracking/tracking_problem.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/hash.h"
#include "problem/identity_details.h"
#include "problem/program_goal.h"
#include "problem/run_trial.h"
#include "task/domain.h"
#include "task/reading.h"
#include "tracking/count_charts.h"
#include "tracking/track_charts.h"
#include "tracking/tracker_training.h"

namespace motesmith {
namespace {

// A detector is more confident on scenes that it has learned, which would mislead its thresholds. So one
// sequence in this many is held out to validate it. If those have too few frames to judge by, that share of
// the end of each other one is too.
constexpr int kValidationStep = 4;
constexpr int kFewestValidationFrames = 150, kMostValidationFrames = 600;

Facts sequence_details(const TrackingData& data) {
  Facts facts;
  for (const Sequence& sequence : data.sequences) {
    uint64_t hash = hash_text(boxes_text(sequence.truth), hash_text(boxes_text(sequence.detections)));
    for (const Bytes& frame : sequence.footage.frames) hash = hash_bytes(frame, hash);
    facts[sequence.name] = fmt::format("{} frames for {} (values {})", sequence.length(), split_of(sequence),
                                       short_digits(hash));
  }
  return facts;
}

}  // namespace

TrackingData tracking_data_for(const Task& task) {
  const auto given = task.overrides.find("model.backbone");
  if (given == task.overrides.end()) return load_tracking_data(task.data, std::nullopt);
  const std::vector<ParamValue> backbones = extremes(given->second.domain);
  const bool has_detections = std::ranges::count(backbones, ParamValue(kDetections)) > 0;
  const auto reads_frames = [](const ParamValue& name) {
    return name == ParamValue(kCenterNet) || name == ParamValue(kBlobs);
  };
  if (has_detections ? backbones.size() > 1 : !std::ranges::all_of(backbones, reads_frames))
    throw InputError(given->second.place, "tracking reads either frames or detections",
                     R"(Choose from "centernet" and "blobs", or else "detections" alone.)");
  return load_tracking_data(task.data, !has_detections);
}

TrackingProblem::TrackingProblem(Task given, const KindHandler& kind)
    : Problem(std::move(given), kind),
      data(tracking_data_for(task)),
      recipe(task, data, limits.ram_bytes),
      rules(task.rules, data) {
  if (!task.input_scale.empty())
    throw InputError("target.input", "it does not apply to tracking", "Remove it.");
  if (task.block > 1) throw InputError("target.block", "a tracker takes one frame at a time", "Remove it.");
  goal = program_goal(task, budget_at({}));
  choose_clips();
}

void TrackingProblem::choose_clips() {
  for (const Sequence& sequence : data.sequences) {
    if (sequence.training_frames > 0) refit_clips.push_back({&sequence, 0, sequence.training_frames});
    if (sequence.training_frames < sequence.length())
      test_clips.push_back({&sequence, sequence.training_frames, sequence.length()});
  }
  if (!has_frames()) {
    validation_clips = refit_clips;
    return;
  }
  const auto count = static_cast<int>(refit_clips.size());
  int held_out = 0;
  for (int index = 0; index < count; ++index) {
    const Sequence& sequence = *refit_clips[index].sequence;
    if (sequence.training_frames < kValidationStep)
      throw InputError(sequence.name, "it has fewer than 4 frames to train on", "Remove it.");
    if ((index + 1) % kValidationStep != 0) {
      training_clips.push_back(refit_clips[index]);
      continue;
    }
    const auto first = static_cast<int>(std::ranges::find_if_not(sequence.truth, &std::vector<Box>::empty) -
                                        sequence.truth.begin());
    const int most = std::max(kMostValidationFrames / (count / kValidationStep), kValidationStep);
    validation_clips.push_back({&sequence, first, std::min(sequence.training_frames, first + most)});
    held_out += validation_clips.back().length();
  }
  if (held_out < kFewestValidationFrames) {
    const int most =
        std::max((kMostValidationFrames - held_out) / static_cast<int>(training_clips.size()), 1);
    for (Clip& clip : training_clips) {
      const int end = clip.end;
      clip.end -= std::min(clip.length() / kValidationStep, most);
      validation_clips.push_back({clip.sequence, clip.end, end});
    }
  }
  const auto is_empty = [](const Clip& clip) {
    return std::ranges::all_of(clip.truth(), &std::vector<Box>::empty);
  };
  if (std::ranges::all_of(training_clips, is_empty) || std::ranges::all_of(validation_clips, is_empty)) {
    throw InputError(task.data.path.string(),
                     "the frames that would train the detector, or those at the ends that would validate it, "
                     "have no true boxes",
                     "Give four training sequences or more, or cut off their empty ends.");
  }
}

ResourceBudget TrackingProblem::budget_at(const Point& /*point*/) const {
  return budget_for(1, data.rate_hz, true);
}

Setup TrackingProblem::setup() const {
  Setup made = common_setup(data.hash, true);
  ProgramSetup& program = *made.program;
  program.split_method = data.split_method;
  program.channels = data.channels;
  program.rate_hz = data.rate_hz;
  program.reading = reading_to_toml({.shape = data.shape});
  program.details = {{kKeepsAspect, true}, {kScalesScores, recipe.score_scale().has_value()}};
  if (!task.rules.text.empty()) made.identity[kRulesHash] = hash_digits(hash_of(task.rules));
  return made;
}

IdentityDetails TrackingProblem::identity_details() const {
  return {{kDataHash, sequence_details(data)},
          {kBoardHash, details_of(board)},
          {kRulesHash, details_of(task.rules)}};
}

std::vector<std::string> TrackingProblem::warnings() const {
  std::vector<std::string> warnings = data.warnings;
  if (data.rate_hz == 0 && !task.limits.latency_s)
    warnings.emplace_back("no seqinfo.ini gives a frame rate, so latency has no limit; set data.rate_hz");
  return warnings;
}

std::vector<Point> TrackingProblem::starts(double /*work_limit*/) const {
  if (!task.search.starts) return recipe.starts();
  std::vector<Point> points = *task.search.starts;
  for (Point& point : points) point = recipe.with_defaults(point);
  return points;
}

Point TrackingProblem::affordable(const Point& start, double /*work_limit*/) const {
  if (task.search.starts || word_at(start, "model.backbone") != kCenterNet) return start;
  // The estimate of a large convolution's cycles is too rough for this.
  const std::unique_ptr<Device> emulator = device_for(board);
  return largest_within(space(), start,
                        [&](const Point& point) { return fits_untrained(*this, point, emulator.get()); });
}

std::string TrackingProblem::baseline_of(const Point& point) const {
  return word_at(point, "model.backbone") == kBlobs ? kBlobs : "";
}

std::unique_ptr<Training> TrackingProblem::begin_training(const Point& point) const {
  return tracker_training(*this, point);
}

MeasurementJob TrackingProblem::measurement_job(const Point& point, const Program& program) const {
  const Clip clip = busiest_of(
      validation_clips, word_at(point, "model.backbone") == kCenterNet ? kDetectorFrames : kTrackerFrames);
  MeasurementJob job = job_for(point, program);
  job.workload.stream = samples_of(clip, program);
  job.window = last_window(program, clip);
  return job;
}

size_t TrackingProblem::test_runs() const {
  size_t frames = 0;
  for (const Clip& clip : test_clips) frames += clip.with_lead_in().length();
  return frames;
}

TestRun TrackingProblem::test(const Deployment& deployment, int64_t device_runs) const {
  const StreamRunner run = host_stream(deployment.program);
  std::vector<TrackCounts> counts;
  TestResult result{.baselines = {{kConstantBaseline, 0, {{task.metric, {}}}}}};
  for (const Clip& clip : test_clips) {
    const ClipResults given = results_in(clip, deployment.program, run);
    result.windows += clip.length();
    counts.push_back(clip.counts_of(given.tracks));
    add_sequence(clip, data.shape, given.tracks, counts.back(), result);
    add_rule_counts(clip, rule_outputs(deployment.program), given.rules, rules.on_truth(clip), result);
  }
  const Clip checked =
      busiest_of(test_clips, static_cast<int>(std::clamp<int64_t>(device_runs, 1, INT_MAX / 2)));
  result.device_windows = checked.length();
  result.figures = track_figures(counts);
  return {result, {{last_window(deployment.program, checked)}, samples_of(checked, deployment.program)}};
}

}  // namespace motesmith
