#include "tracking/tracking_problem.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/hash.h"
#include "compile/interpreter.h"
#include "graph/program_file.h"
#include "problem/identity_details.h"
#include "problem/program_goal.h"
#include "task/reading.h"
#include "tracking/track_charts.h"
#include "tracking/tracker_training.h"

namespace motesmith {
namespace {

// A detector is more confident on scenes that it has learned, which would mislead its thresholds. So one
// sequence in this many is held out to validate it. With fewer sequences, that share of the end of each one
// is.
constexpr int kValidationStep = 4;
constexpr int kMostValidationFrames = 600;

Facts sequence_details(const TrackingData& data) {
  Facts facts;
  for (const Sequence& sequence : data.sequences) {
    uint64_t hash = hash_text(boxes_text(sequence.truth), hash_text(boxes_text(sequence.detections)));
    for (const Bytes& frame : sequence.frames) hash = hash_bytes(frame, hash);
    facts[sequence.name] = fmt::format("{} frames for {} (values {})", sequence.length(),
                                       sequence.test ? "test" : "training", short_digits(hash));
  }
  return facts;
}

}  // namespace

TrackingData tracking_data_for(const Task& task) {
  const auto given = task.overrides.find("model.backbone");
  if (given == task.overrides.end()) return load_tracking_data(task.data, std::nullopt);
  const auto* choices = std::get_if<Choices>(&given->second.domain);
  if (!choices || choices->values.size() != 1)
    throw InputError(given->second.place, "tracking takes one backbone",
                     R"(Choose "centernet" or "detections".)");
  return load_tracking_data(task.data, choices->values[0] == ParamValue("centernet"));
}

TrackingProblem::TrackingProblem(Task given, const KindHandler& kind)
    : Problem(std::move(given), kind), data(tracking_data_for(task)), recipe(task, data, limits.ram_bytes) {
  if (!task.input_scale.empty())
    throw InputError("target.input", "it does not apply to tracking", "Remove it.");
  if (task.block > 1) throw InputError("target.block", "a tracker takes one frame at a time", "Remove it.");
  check_starts(task.search, recipe.space());
  goal = program_goal(task, budget_at({}));
  choose_clips();
}

void TrackingProblem::choose_clips() {
  const auto count = static_cast<int>(std::ranges::count(data.sequences, false, &Sequence::test));
  const int whole = count / kValidationStep,
            most = std::max(kMostValidationFrames / (whole > 0 ? whole : count), kValidationStep);
  int index = 0;
  for (const Sequence& sequence : data.sequences) {
    if (sequence.test) continue;
    const int length = sequence.length();
    if (!detects()) {
      validation_clips.push_back(Clip::of(sequence));
    } else if (length < kValidationStep) {
      throw InputError(sequence.name, "it has fewer than 4 frames", "Remove it.");
    } else if (whole == 0) {
      training_clips.push_back({&sequence, 0, length - std::min(length / kValidationStep, most)});
      validation_clips.push_back({&sequence, training_clips.back().end, length});
    } else if (++index % kValidationStep == 0) {
      const auto first = static_cast<int>(std::ranges::find_if_not(sequence.truth, &std::vector<Box>::empty) -
                                          sequence.truth.begin());
      validation_clips.push_back({&sequence, first, std::min(length, first + most)});
    } else {
      training_clips.push_back(Clip::of(sequence));
    }
  }
  const auto is_empty = [](const Clip& clip) {
    return std::ranges::all_of(clip.truth(), &std::vector<Box>::empty);
  };
  if (detects() &&
      (std::ranges::all_of(training_clips, is_empty) || std::ranges::all_of(validation_clips, is_empty))) {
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
  return made;
}

IdentityDetails TrackingProblem::identity_details() const {
  return {{kDataHash, sequence_details(data)}, {kBoardHash, details_of(board)}};
}

std::vector<std::string> TrackingProblem::warnings() const {
  if (data.rate_hz > 0 || task.limits.latency_s) return {};
  return {"no seqinfo.ini gives a frame rate, so latency has no limit; set data.rate_hz"};
}

std::vector<Point> TrackingProblem::starts(double /*work_limit*/) const {
  std::vector<Point> points = task.search.starts.value_or(recipe.starts());
  for (Point& point : points) point = recipe.with_defaults(point);
  return points;
}

std::unique_ptr<Training> TrackingProblem::begin_training(const Point& point) const {
  return tracker_training(*this, point);
}

MeasurementJob TrackingProblem::measurement_job(const Point& point, const Program& program) const {
  const Clip clip = busiest_of(validation_clips, detects() ? kDetectorFrames : kTrackerFrames);
  MeasurementJob job = job_for(point, program);
  job.workload.stream = samples_of(clip, program);
  job.window = last_window(program, clip);
  return job;
}

size_t TrackingProblem::test_runs() const {
  size_t frames = 0;
  for (const Sequence& sequence : data.sequences) frames += sequence.test ? sequence.length() : 0;
  return frames;
}

TestRun TrackingProblem::test(const Deployment& deployment, int64_t device_runs) const {
  const StreamRunner run = host_stream(deployment.program);
  std::vector<Clip> clips;
  std::vector<TrackCounts> counts;
  TestResult result{.windows = static_cast<int>(test_runs())};
  for (const Sequence& sequence : data.sequences) {
    if (!sequence.test) continue;
    const Clip& clip = clips.emplace_back(Clip::of(sequence));
    const Boxes tracks = tracks_in(clip, deployment.program, run);
    counts.push_back(count_tracks(clip.truth(), tracks));
    add_sequence(sequence, tracks, counts.back(), result);
  }
  const Clip checked = busiest_of(clips, static_cast<int>(std::min<int64_t>(device_runs, INT_MAX / 2)));
  result.device_windows = checked.end - checked.first;
  result.figures = track_figures(counts);
  return {result, {{last_window(deployment.program, checked)}, samples_of(checked, deployment.program)}};
}

}  // namespace motesmith
