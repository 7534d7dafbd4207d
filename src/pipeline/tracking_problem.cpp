#include "pipeline/tracking_problem.h"

#include "base/cancel.h"
#include "base/error.h"
#include "compile/interpreter.h"
#include "graph/program_file.h"
#include "pipeline/detector_training.h"
#include "pipeline/findings.h"
#include "pipeline/particulars.h"
#include "pipeline/program_goal.h"
#include "pipeline/scoring.h"
#include "pipeline/synthetic_inputs.h"
#include "search/coordinate_descent.h"
#include "task/reading.h"
#include "train/labelled_rows.h"

namespace motesmith {
namespace {

// A detector is surer of scenes that it has learned, which misleads its thresholds. So one sequence in this
// many validates it or, of fewer, as much of each one's end.
constexpr int kValidationStep = 4;
constexpr int kMostValidationFrames = 600, kThresholdsTried = 7;
// A tracker's time depends on what it sees, so it is measured where there is most.
constexpr int kTrackerFrames = 12, kDetectorFrames = 2;

Clip busiest_part(const Clip& clip, int frames) {
  Clip best{clip.sequence, clip.first, std::min(clip.end, clip.first + frames)};
  const auto boxes = [&](int frame) {
    return clip.sequence->truth[frame].size() + clip.sequence->detections[frame].size();
  };
  for (int end = best.end; end <= clip.end; ++end) {
    if (end > clip.first && boxes(end - 1) > boxes(best.end - 1)) best = {clip.sequence, end - frames, end};
  }
  return best;
}

Clip busiest_of(std::vector<Clip> clips, int frames) {
  for (Clip& clip : clips) clip = busiest_part(clip, frames);
  return std::ranges::max(clips, {}, [](const Clip& clip) {
    return clip.sequence->truth[clip.end - 1].size() + clip.sequence->detections[clip.end - 1].size();
  });
}

// What `run` would be given after the clip's frames, with no tracks.
Bytes last_window(const Program& program, const Clip& clip) {
  const Graph& push = program.entry(kPushEntry).graph;
  Interpreter first(compile(push));
  const Bytes samples = samples_of(clip, program);
  for (size_t at = 0; at < samples.size(); at += push.inputs[0]->type.bytes())
    first.call(kRunEntry, &samples[at]);
  return to_bytes(first.output());
}

}  // namespace

TrackingData footage_for(const Task& task) {
  const auto given = task.overrides.find("model.backbone");
  if (given == task.overrides.end()) return load_tracking_data(task.data, std::nullopt);
  const auto* choices = std::get_if<Choices>(&given->second.domain);
  if (!choices || choices->values.size() != 1)
    throw InputError(given->second.place, "tracking takes one backbone",
                     R"(Choose "centernet" or "detections".)");
  return load_tracking_data(task.data, choices->values[0] == ParamValue("centernet"));
}

TrackingProblem::TrackingProblem(Task given)
    : Problem(std::move(given)), footage_(footage_for(task)), recipe_(task, footage_, limits.ram_bytes) {
  if (!task.input_scale.empty())
    throw InputError("target.input", "it does not apply to tracking", "Remove it.");
  if (task.block > 1) throw InputError("target.block", "a tracker takes one frame at a time", "Remove it.");
  check_starts(task.search, recipe_.space());
  goal = program_goal(task, allowance_at({}));
  choose_clips();
}

void TrackingProblem::choose_clips() {
  const auto count = static_cast<int>(std::ranges::count(footage_.sequences, false, &Sequence::test));
  const int whole = count / kValidationStep,
            most = std::max(kMostValidationFrames / (whole > 0 ? whole : count), kValidationStep);
  int index = 0;
  for (const Sequence& sequence : footage_.sequences) {
    if (sequence.test) continue;
    const int length = sequence.length();
    if (!detects()) {
      validation_.push_back(Clip::of(sequence));
    } else if (length < kValidationStep) {
      throw InputError(sequence.name, "it has fewer than 4 frames", "Remove it.");
    } else if (whole == 0) {
      training_.push_back({&sequence, 0, length - std::min(length / kValidationStep, most)});
      validation_.push_back({&sequence, training_.back().end, length});
    } else if (++index % kValidationStep == 0) {
      const auto first = static_cast<int>(std::ranges::find_if_not(sequence.truth, &std::vector<Box>::empty) -
                                          sequence.truth.begin());
      validation_.push_back({&sequence, first, std::min(length, first + most)});
    } else {
      training_.push_back(Clip::of(sequence));
    }
  }
  const auto is_empty = [](const Clip& clip) {
    return std::ranges::all_of(clip.truth(), &std::vector<Box>::empty);
  };
  if (detects() && (std::ranges::all_of(training_, is_empty) || std::ranges::all_of(validation_, is_empty))) {
    throw InputError(task.data.path.string(),
                     "the frames that would train the detector, or those at the ends that would validate it, "
                     "have no true boxes",
                     "Give four training sequences or more, or cut off their empty ends.");
  }
}

Allowance TrackingProblem::allowance_at(const Point& /*point*/) const {
  return allowance_for(1, footage_.rate_hz, true);
}

Setup TrackingProblem::setup() const {
  Setup made = common_setup(footage_.hash, true);
  made.split_method = footage_.split_method;
  made.channels = footage_.channels;
  made.rate_hz = footage_.rate_hz;
  made.reading = reading_to_toml({.shape = footage_.shape});
  return made;
}

Particulars TrackingProblem::particulars() const {
  return {{kDataHash, particulars_of(footage_)}, {kBoardHash, particulars_of(board)}};
}

std::vector<std::string> TrackingProblem::warnings() const {
  if (footage_.rate_hz > 0 || task.limits.latency_s) return {};
  return {"no seqinfo.ini gives a frame rate, so latency has no limit; set data.rate_hz"};
}

Program TrackingProblem::program_at(const Point& point, const Graph& network) const {
  const Point whole = recipe_.with_usual_values(point);
  return detects() ? detector_program(whole, network, footage_.shape) : tracker_program(whole);
}

Program TrackingProblem::untrained(const Point& point) const {
  return program_at(
      point, detects() ? fit_detector(point, footage_.shape, training_, false, 0, {}).network : Graph());
}

Specimen TrackingProblem::specimen(const Point& point, const Program& program) const {
  const Clip clip = busiest_of(validation_, detects() ? kDetectorFrames : kTrackerFrames);
  return {allowance_at(point),
          for_device(program, limits.ram_bytes, true),
          export_options(setup(), program, 1),
          {.stream = samples_of(clip, program)},
          last_window(program, clip)};
}

bool TrackingProblem::fits(const Program& program, Device* device, Trial& trial,
                           const std::stop_token& cancel) const {
  return record_costs(specimen(trial.params, program).cost(device, cancel), trial);
}

Measures TrackingProblem::validated(const Program& program, const std::stop_token& cancel) const {
  const StreamRunner run = host_stream(for_device(program, INT_MAX, false));
  TrackCounts counts;
  for (const Clip& clip : validation_) {
    throw_if_cancelled(cancel);
    counts += count_tracks(clip.truth(), tracks_in(clip, program, run));
  }
  return counts.measures();
}

Evaluation TrackingProblem::evaluated(const Point& point, Device* device,
                                      const std::stop_token& cancel) const {
  Trial trial{.params = point};
  if (!fits(untrained(point), device, trial, cancel)) return {trial};
  Detector detector;
  try {
    if (detects()) detector = fit_detector(point, footage_.shape, training_, true, seed_for(point), cancel);
  } catch (const Diverged& error) {
    trial.detail = error.what();
    return {trial};
  }
  trial.work += detector.work;
  std::map<Point, Measures> tried;
  const Point tuned = coordinate_descent(
      recipe_.tuned(), recipe_.with_usual_values(point), kThresholdsTried, 1, [&](const Point& thresholds) {
        return (tried[thresholds] = validated(program_at(thresholds, detector.network), cancel))
            .at(task.metric);
      });
  const Program program = program_at(tuned, detector.network);
  if (detects() && !fits(program, device, trial, cancel)) return {trial};
  for (const Parameter& parameter : recipe_.tuned())
    trial.tuned[parameter.name] = real_at(tuned, parameter.name);
  trial.measures = tried.at(tuned);
  trial.score = trial.measures.at(task.metric);
  trial.measures.erase(kTrackingMetric);
  trial.state = TrialState::complete;
  const Bytes window = last_window(program, busiest_of(validation_, kDetectorFrames));
  return {trial, Artifact{save_program(program), 1, synthetic_windows(program, {window}, 1)}};
}

Campaign TrackingProblem::campaign(Device* device, int /*jobs*/) const {
  Campaign made{.space = recipe_.space(), .starts = task.search.starts.value_or(recipe_.starts())};
  for (Point& start : made.starts) start = recipe_.with_usual_values(start);
  made.fits = [this, device](const Point& point) {
    Trial trial;
    return fits(untrained(point), device, trial, {});
  };
  made.evaluate = [this, device](const TrialSpec& spec, const std::stop_token& cancel) {
    return evaluated(spec.point, device, cancel);
  };
  return made;
}

size_t TrackingProblem::test_runs() const {
  size_t frames = 0;
  for (const Sequence& sequence : footage_.sequences) frames += sequence.test ? sequence.length() : 0;
  return frames;
}

Examination TrackingProblem::examine(const Shipment& shipment, int64_t device_runs) const {
  const StreamRunner run = host_stream(shipment.program);
  std::vector<Clip> clips;
  std::vector<TrackCounts> counts;
  Findings findings;
  for (const Sequence& sequence : footage_.sequences) {
    if (!sequence.test) continue;
    const Clip& clip = clips.emplace_back(Clip::of(sequence));
    const Boxes tracks = tracks_in(clip, shipment.program, run);
    counts.push_back(count_tracks(clip.truth(), tracks));
    add_sequence(sequence, tracks, counts.back(), findings);
  }
  const Clip checked = busiest_of(clips, static_cast<int>(std::min<int64_t>(device_runs, INT_MAX / 2)));
  Examination found{{.windows = static_cast<int>(test_runs()), .device_windows = checked.end - checked.first},
                    {{last_window(shipment.program, checked)}, samples_of(checked, shipment.program)}};
  found.verdict.findings = std::move(findings);
  found.verdict.figures = track_figures(counts);
  return found;
}

}  // namespace motesmith
