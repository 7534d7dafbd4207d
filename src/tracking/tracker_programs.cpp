#include "tracking/tracker_programs.h"

#include <cmath>
#include <numeric>

#include "base/statistics.h"
#include "compile/executable.h"
#include "graph/kernels.h"
#include "models/detector.h"
#include "ops/estimation/tracking_ops.h"
#include "problem/pixels.h"

namespace motesmith {
namespace {

bool has_looks(const Point& point) { return word_at(point, "model.backbone") == kCenterNet; }

Value settings_of(const Point& point) {
  return ops::constant(Tensor::of(tracker_constants(point)), "tracker_settings");
}

Value tracks_of(const Point& point) {
  return ops::tracker_state(integer_at(point, "model.max_tracks"), has_looks(point));
}

// `frame` has the frame in which to find the detections' looks, if the tracker uses them.
Program with_tracker(const Point& point, Graph run, Graph push, const Value& frame = nullptr) {
  const Value detections = ops::input("detections", run.outputs[0]->type), settings = settings_of(point);
  const Value state =
      ops::track(tracks_of(point), frame ? ops::looks(frame, detections) : detections, settings);
  const Graph follow{{detections}, {named(ops::report_tracks(state, settings), "tracker")}};
  return {{{kRunEntry, std::move(run)}, {kPushEntry, std::move(push), kRunEntry}, {kFollowEntry, follow}}};
}

Value foreground_of(const Point& point, const Value& frame) {
  return named(ops::foreground(frame, integer_at(point, "model.background_frames")), "foreground");
}

Value with_scaled_scores(const Value& rows, const ScoreScale& scale) {
  const auto columns = [&](int first, int count) {
    return ops::rearrange(rows, {rows->type.rows(), count}, {MS_PLAIN_DETECTION, 1}, first);
  };
  const Value logits = ops::add(ops::scaled(columns(4, 1), static_cast<float>(scale.gain)),
                                ops::constant(Tensor::of<float>({static_cast<float>(scale.offset)})));
  return named(ops::concat({columns(0, 4), ops::logistic(logits)}), "scores");
}

}  // namespace

// The lower quartile gets the score that starts a track by default, and a standard deviation is one logit.
std::optional<ScoreScale> score_scale_of(const std::vector<Sequence>& sequences) {
  constexpr double kQuartileLogit = 0.41;
  std::vector<double> scores;
  for (const Sequence& sequence : sequences) {
    for (int frame = 0; frame < sequence.training_frames; ++frame) {
      for (const Box& box : sequence.detections[frame]) scores.push_back(box.score);
    }
  }
  if (std::ranges::all_of(scores, [](double score) { return score >= 0 && score <= 1; })) return std::nullopt;
  const auto count = static_cast<double>(scores.size());
  const double mean = std::reduce(scores.begin(), scores.end()) / count;
  double variance = 0;
  for (const double score : scores) variance += (score - mean) * (score - mean) / count;
  if (variance < 1e-12) return ScoreScale{0, 10};
  const double gain = 1 / std::sqrt(variance);
  return ScoreScale{gain, kQuartileLogit - gain * lower_quantile(scores, 0.25)};
}

std::vector<float> tracker_constants(const Point& point) {
  // In the order of ms_tracking.h.
  constexpr std::array kNames{"confidence", "least_score", "overlap", "agility",   "confirm",
                              "coast",      "patience",    "reach",   "appearance"};
  std::vector<float> values(has_looks(point) ? MS_SETTINGS_WITH_LOOKS : MS_TRACKER_SETTINGS);
  for (size_t i = 0; i < values.size(); ++i) values[i] = real_at(point, std::string("model.") + kNames.at(i));
  return values;
}

Program tracker_program(const Point& point, const std::optional<ScoreScale>& scale) {
  const Shape rows{integer_at(point, "model.max_detections"), MS_PLAIN_DETECTION};
  const Value sample = ops::input("sample", floats(rows)), window = ops::input("window", floats(rows));
  const Value cleaned =
      ops::reshape(named(ops::clean(ops::reshape(window, {1, window->type.count()})), "readings"), rows);
  return with_tracker(point, {{window}, {scale ? with_scaled_scores(cleaned, *scale) : cleaned}},
                      {{sample}, {named(ops::reshape(ops::concat({ops::flatten(sample)}), rows), "store")}});
}

Program blob_program(const Point& point, const std::vector<int>& shape) {
  const Value sample = ops::input("sample", {Element::u8, shape}), foreground = foreground_of(point, sample);
  const Value window = ops::input("window", foreground->type);
  const Value blobs =
      ops::blobs(window, integer_at(point, "model.contrast"), real_at(point, "model.blob_pixels"),
                 integer_at(point, "model.max_detections"));
  return with_tracker(point, {{window}, {named(blobs, "blobs")}}, {{sample}, {foreground}});
}

Program detector_program(const Point& point, const Graph& network, const std::vector<int>& shape) {
  const TensorType frame{Element::u8, shape};
  const Value sample = ops::input("sample", frame), previous = ops::variable("previous_frame", frame);
  const Value foreground = is_on(point, "model.background") ? foreground_of(point, sample) : nullptr;
  const Value reports = ops::report_tracks(tracks_of(point), settings_of(point));
  // No score reaches 2. The empty channel stays, since a grey stack then has four, which the kernels take at
  // once.
  const float threshold = is_on(point, "model.heatmap") ? real_at(point, "model.render_threshold") : 2;
  const Value stacked = named(ops::stack_frames(sample, previous, foreground, reports, threshold), "stack");

  const Value window = ops::input("window", stacked->type);
  const std::vector<Value> maps = outputs_for(network, {pixel_values(window)});
  const Value detections = named(
      ops::peaks(maps[0], maps[1], maps[2], kCellPixels, integer_at(point, "model.max_detections")), "peaks");
  // By the time that the tracker runs, the previous frame is the newest one.
  return with_tracker(
      point,
      without_pixel_floats(
          {{window}, {named(ops::suppress(detections, real_at(point, "model.suppression")), "peaks")}}),
      {{sample}, {stacked}, {stacked, named(ops::assign(previous, sample), "store")}}, previous);
}

Program giving_detections(Program program) {
  Graph& follow = std::ranges::find(program.entries, std::string(kFollowEntry), &Entry::name)->graph;
  const Value tracked = follow.outputs[0]->inputs[0];
  follow.effects = {tracked};
  follow.outputs = {ops::concat({tracked->inputs[1]})};
  return program;
}

}  // namespace motesmith
