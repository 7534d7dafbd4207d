#include "tracking/tracking_recipe.h"

#include <climits>
#include <cmath>

#include "compile/executable.h"
#include "graph/kernels.h"
#include "models/detector.h"
#include "ops/estimation/tracking_ops.h"
#include "problem/overrides.h"
#include "problem/pixels.h"
#include "search/axis.h"

namespace motesmith {
namespace {

constexpr int kFewestBoxes = 8, kMostBoxes = 1024;
// The share of the RAM that the tracker may use beside a detector, and without one.
constexpr double kShareWithDetector = 0.25, kShareAlone = 0.75;
// A frame's capacity is judged by the detections that score at least this, since the tracker ignores the
// others.
constexpr double kLeastUsedScore = 0.1;

Setting share_setting(const char* name, double low, double high, double usual) {
  return {{name, RealRange{low, high}}, RealRange{0, 1}, usual};
}

int busiest_frame(const Sequence& sequence) {
  ptrdiff_t most = 0;
  for (const Boxes* boxes : {&sequence.truth, &sequence.detections}) {
    for (const std::vector<Box>& frame : *boxes)
      most = std::max(
          most, std::ranges::count_if(frame, [](const Box& box) { return box.score >= kLeastUsedScore; }));
  }
  return static_cast<int>(most);
}

// The default thresholds are CenterTrack's with a detector, and ByteTrack's without. Capacity is not
// searched: too little would cost nothing on the training sequences, and fail on a busier one.
std::vector<Setting> tracker_settings(int busiest, bool detects, int64_t ram_bytes) {
  constexpr double kDetectionsEach = 1.5, kTracksEach = 2;
  constexpr double kBytesEach =
      sizeof(float) * (kDetectionsEach * (MS_MOVING_DETECTION + 1) + kTracksEach * (MS_TRACK + MS_REPORT));
  const double objects = std::min<double>(busiest, static_cast<double>(ram_bytes) / kBytesEach);
  const auto room = [&](const char* name, double each) {
    const int count = std::clamp(static_cast<int>(each * objects), kFewestBoxes, kMostBoxes);
    return counted(name, {count}, count, 1, kMostBoxes);
  };
  std::vector<Setting> all{room("model.max_detections", kDetectionsEach),
                           room("model.max_tracks", kTracksEach),
                           detects ? share_setting("model.confidence", 0.1, 0.7, 0.4)
                                   : share_setting("model.confidence", 0.3, 0.9, 0.6),
                           share_setting("model.least_score", kLeastUsedScore, 0.5, 0.1),
                           share_setting("model.overlap", 0.05, 0.5, 0.2),
                           {{"model.agility", RealRange{0.02, 0.6, true}}, RealRange{0, 10}, 0.125},
                           counted("model.confirm", {1, 2, 3}, 2, 1, 100),
                           counted("model.coast", {0, 1, 2, 4, 8}, 0, 0, 1000),
                           counted("model.patience", {10, 20, 30, 60}, 30, 0, 100'000)};
  if (detects) all.push_back(share_setting("model.render_threshold", 0.1, 0.9, 0.5));
  return all;
}

Value tracker_constants(const Point& point) {
  std::vector<float> values;
  // In the order of ms_tracking.h.
  for (const char* name : {"confidence", "least_score", "overlap", "agility", "confirm", "coast", "patience"})
    values.push_back(real_at(point, std::string("model.") + name));
  return ops::constant(Tensor::of(values), "tracker_settings");
}

Program with_tracker(const Point& point, Graph run, Graph push) {
  const Value detections = ops::input("detections", run.outputs[0]->type),
              settings = tracker_constants(point);
  const Value state =
      ops::track(ops::tracker_state(integer_at(point, "model.max_tracks")), detections, settings);
  const Graph follow{{detections}, {named(ops::report_tracks(state, settings), "tracker")}};
  return {{{kRunEntry, std::move(run)}, {kPushEntry, std::move(push), kRunEntry}, {kFollowEntry, follow}}};
}

}  // namespace

TrackingRecipe::TrackingRecipe(const Task& task, const TrackingData& footage, int64_t ram_bytes) {
  const bool detects = !footage.shape.empty();
  int busiest = 0;
  for (const Sequence& sequence : footage.sequences)
    busiest = std::max(busiest, sequence.test ? 0 : busiest_frame(sequence));
  std::vector<Setting> all = tracker_settings(
      busiest, detects,
      std::llround((detects ? kShareWithDetector : kShareAlone) * static_cast<double>(ram_bytes)));
  all.push_back({{"model.backbone", words({detects ? "centernet" : "detections"})},
                 words({"centernet", "detections"})});
  if (detects) std::ranges::copy(detector_settings(), std::back_inserter(all));
  const std::vector<Parameter> parameters = with_overrides(all, task.overrides);
  for (size_t i = 0; i < all.size(); ++i) {
    const Parameter& parameter = parameters[i];
    const Axis axis(parameter.domain);
    defaults_[parameter.name] = all[i].usual ? axis.nearest(*all[i].usual).value_or(axis.at(0)) : axis.at(0);
    const bool is_tuned =
        detects && (parameter.name == "model.confidence" || parameter.name == "model.render_threshold");
    (is_tuned ? tuned_ : space_.parameters).push_back(parameter);
  }
  for (const char* size :
       {"model.max_detections", "model.max_tracks", "model.filters", "model.stacks", "model.head"}) {
    if (defaults_.contains(size)) space_.sizes.emplace_back(size);
  }
}

Point TrackingRecipe::with_defaults(Point point) const {
  point.insert(defaults_.begin(), defaults_.end());
  return point;
}

std::vector<Point> TrackingRecipe::starts() const {
  Random random(0);
  return {space_.complete(defaults_, random)};
}

Point default_tracker(const Sequence& sequence) {
  Point point;
  for (const Setting& setting : tracker_settings(busiest_frame(sequence), false, INT_MAX))
    point[setting.parameter.name] = *setting.usual;
  return point;
}

Program tracker_program(const Point& point) {
  const Shape rows{integer_at(point, "model.max_detections"), MS_PLAIN_DETECTION};
  const Value sample = ops::input("sample", floats(rows)), window = ops::input("window", floats(rows));
  const Value cleaned = named(ops::clean(ops::reshape(window, {1, window->type.count()})), "readings");
  return with_tracker(point, {{window}, {ops::reshape(cleaned, rows)}},
                      {{sample}, {named(ops::reshape(ops::concat({ops::flatten(sample)}), rows), "store")}});
}

Program detector_program(const Point& point, const Graph& network, const std::vector<int>& shape) {
  const TensorType frame{Element::u8, shape};
  const Value sample = ops::input("sample", frame), previous = ops::variable("previous_frame", frame);
  const Value reports =
      ops::report_tracks(ops::tracker_state(integer_at(point, "model.max_tracks")), tracker_constants(point));
  const Value stacked =
      named(ops::stack_frames(sample, previous, reports, real_at(point, "model.render_threshold")), "stack");

  const Value window = ops::input("window", stacked->type);
  const std::vector<Value> maps = outputs_for(network, {pixel_values(window)});
  const Value detections = named(
      ops::peaks(maps[0], maps[1], maps[2], kCellPixels, integer_at(point, "model.max_detections")), "peaks");
  return with_tracker(point, without_pixel_floats({{window}, {detections}}),
                      {{sample}, {stacked}, {stacked, named(ops::assign(previous, sample), "store")}});
}

}  // namespace motesmith
