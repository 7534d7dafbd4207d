#include "tracking/tracking_recipe.h"

#include <climits>
#include <cmath>

#include "graph/kernels.h"
#include "models/detector.h"
#include "ops/estimation/tracking_ops.h"
#include "problem/overrides.h"
#include "search/axis.h"
#include "tracking/training_views.h"

namespace motesmith {
namespace {

constexpr int kFewestBoxes = 8, kMostBoxes = 1024;
// The share of the RAM that the tracker may use beside a detector, and without one.
constexpr double kShareWithDetector = 0.25, kShareAlone = 0.75;
// A frame's capacity is judged by the detections that score at least this, since the tracker ignores the
// others.
constexpr double kLeastUsedScore = 0.1;

// Something that stays still for this long becomes background.
constexpr double kBackgroundS = 30, kUsualRateHz = 10;
// A blob of this share of a usual box scores one half.
constexpr double kBlobShare = 0.25;

Setting share_setting(const char* name, double low, double high, double usual) {
  return {{name, RealRange{low, high}}, RealRange{0, 1}, usual};
}

int busiest_frame(const std::vector<Sequence>& sequences, const std::optional<ScoreScale>& scale) {
  const auto is_used = [&](const Box& box) {
    return (scale ? scale->of(box.score) : box.score) >= kLeastUsedScore;
  };
  ptrdiff_t most = 0;
  for (const Sequence& sequence : sequences) {
    for (int frame = 0; frame < sequence.training_frames; ++frame)
      most = std::max({most, std::ssize(sequence.truth[frame]),
                       std::ranges::count_if(sequence.detections[frame], is_used)});
  }
  return static_cast<int>(most);
}

// Capacity is not searched: too little would cost nothing on the training sequences, and fail on a busier
// one.
std::vector<Setting> capacity_settings(int busiest, double ram_bytes) {
  constexpr double kDetectionsEach = 1.5, kTracksEach = 2;
  constexpr double kBytesEach =
      sizeof(float) * (kDetectionsEach * (MS_MOVING_DETECTION + 1) + kTracksEach * (MS_TRACK + MS_REPORT));
  const double objects = std::min<double>(busiest, ram_bytes / kBytesEach);
  const auto room = [&](const char* name, double each) {
    const int count = std::clamp(static_cast<int>(each * objects), kFewestBoxes, kMostBoxes);
    return counted(name, {count}, count, 1, kMostBoxes);
  };
  return {room("model.max_detections", kDetectionsEach), room("model.max_tracks", kTracksEach)};
}

Setting only_for(const char* backbone, Setting setting) {
  return only_with(std::move(setting), "model.backbone", words({backbone}));
}

// With no frames, the default thresholds are ByteTrack's.
std::vector<Setting> tracker_settings(bool has_frames) {
  std::vector<Setting> all{has_frames ? share_setting("model.confidence", 0.2, 0.9, 0.6)
                                      : share_setting("model.confidence", 0.3, 0.9, 0.6),
                           share_setting("model.least_score", kLeastUsedScore, 0.5, 0.1),
                           share_setting("model.overlap", 0.05, 0.5, 0.2),
                           {{"model.agility", RealRange{0.02, 0.6, true}}, RealRange{0, 10}, 0.125},
                           counted("model.confirm", {1, 2, 3}, 2, 1, 100),
                           counted("model.coast", {0, 1, 2, 4, 8}, 0, 0, 1000),
                           counted("model.patience", {10, 20, 30, 60}, 30, 0, 100'000)};
  if (!has_frames) return all;
  all.push_back(only_for(kCenterNet, {{"model.reach", RealRange{0, 0.45}}, RealRange{0, 10}, 0.15}));
  all.push_back(only_for(kCenterNet, {{"model.appearance", RealRange{0, 1.5}}, RealRange{0, 10}, 0.75}));
  return all;
}

std::vector<Setting> detection_settings() {
  return {
      only_for(kCenterNet, share_setting("model.suppression", 0.4, 1, 0.6)),
      only_with(only_for(kCenterNet, share_setting("model.render_threshold", 0.2, 0.8, 0.5)), "model.heatmap",
                {{true}}),
      only_for(kBlobs, {{"model.contrast", IntegerRange{12, 60, true}}, IntegerRange{0, 254}, int64_t{25}})};
}

std::vector<Setting> frame_settings(const TrackingData& data) {
  std::vector<Clip> clips;
  for (const Sequence& sequence : data.sequences) clips.push_back({&sequence, 0, sequence.training_frames});
  const Box usual = usual_box(clips);
  const double blob = std::max(std::round(kBlobShare * usual.width * usual.height), 1.0);
  const auto memory = static_cast<int>(std::clamp<double>(
      kBackgroundS * (data.rate_hz > 0 ? data.rate_hz : kUsualRateHz), 1, ops::kLongestBackgroundMemory));
  std::vector<Setting> all{
      counted("model.background_frames", {memory}, memory, 1, ops::kLongestBackgroundMemory),
      only_for(kBlobs, {{"model.blob_pixels", reals({blob})}, RealRange{1, 1e9}}),
      only_for(kCenterNet, {{"model.heatmap", booleans(), {}, 0.1}, booleans(), false}),
      only_for(kCenterNet, {{"model.background", booleans(), {}, 0.9}, booleans(), true}),
      only_for(kCenterNet, {{"training.zoom", reals({1.5, 2.0, 2.5})}, RealRange{1, 4}, 2.0}),
      only_for(kCenterNet, counted("training.pasted", {2, 5, 8}, 5, 0, 32))};
  for (const Setting& setting : detector_settings()) all.push_back(only_for(kCenterNet, setting));
  return all;
}

std::vector<Parameter> active_in(std::vector<Parameter> parameters, const Point& point) {
  std::erase_if(parameters, [&](const Parameter& parameter) {
    return std::ranges::any_of(
        parameter.when, [&](const auto& needed) { return needed.second[0] != point.at(needed.first); });
  });
  return parameters;
}

}  // namespace

TrackingRecipe::TrackingRecipe(const Task& task, const TrackingData& data, int64_t ram_bytes)
    : score_scale_(score_scale_of(data.sequences)) {
  const bool has_frames = !data.shape.empty();
  std::vector<Setting> all{
      one_of("model.backbone", has_frames ? words({kCenterNet, kBlobs}) : words({kDetections}))};
  // Each setting is paired with the list that its parameter joins.
  std::vector<std::vector<Parameter>*> lists{&space_.parameters};
  const auto add = [&](const std::vector<Setting>& settings, std::vector<Parameter>& list) {
    all.insert(all.end(), settings.begin(), settings.end());
    lists.resize(all.size(), &list);
  };
  add(capacity_settings(busiest_frame(data.sequences, score_scale_),
                        (has_frames ? kShareWithDetector : kShareAlone) * static_cast<double>(ram_bytes)),
      space_.parameters);
  add(tracker_settings(has_frames), has_frames ? tracker_ : space_.parameters);
  if (has_frames) {
    add(detection_settings(), detection_);
    add(frame_settings(data), space_.parameters);
  }
  const std::vector<Parameter> parameters = with_overrides(all, task.overrides);
  for (size_t i = 0; i < all.size(); ++i) {
    const Axis axis(parameters[i].domain);
    defaults_[parameters[i].name] =
        all[i].usual ? axis.nearest(*all[i].usual).value_or(axis.at(0)) : axis.at(0);
    lists[i]->push_back(parameters[i]);
  }
  for (const char* size :
       {"model.max_detections", "model.max_tracks", "model.filters", "model.stacks", "model.head"}) {
    if (defaults_.contains(size)) space_.sizes.emplace_back(size);
  }
  check_starts(task.search, {parameters});
}

std::vector<Parameter> TrackingRecipe::tracker_parameters(const Point& point) const {
  return active_in(tracker_, point);
}

std::vector<Parameter> TrackingRecipe::detection_parameters(const Point& point) const {
  return active_in(detection_, point);
}

Point TrackingRecipe::with_defaults(Point point) const {
  point.insert(defaults_.begin(), defaults_.end());
  return point;
}

std::vector<Point> TrackingRecipe::starts() const {
  Random random(0);
  std::vector<Point> points;
  for (const ParamValue& backbone : std::get<Choices>(space_.parameters[0].domain).values)
    points.push_back(space_.complete(with_defaults({{"model.backbone", backbone}}), random));
  return points;
}

Program default_tracker(Sequence sequence) {
  sequence.training_frames = sequence.length();
  const std::vector<Sequence> sequences{std::move(sequence)};
  const std::optional<ScoreScale> scale = score_scale_of(sequences);
  Point point{{"model.backbone", kDetections}};
  for (const auto& settings :
       {capacity_settings(busiest_frame(sequences, scale), INT_MAX), tracker_settings(false)}) {
    for (const Setting& setting : settings) point[setting.parameter.name] = setting.usual.value();
  }
  return tracker_program(point, scale);
}

}  // namespace motesmith
