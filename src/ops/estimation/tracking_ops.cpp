#include "ops/estimation/tracking_ops.h"

#include "ops/define.h"

namespace motesmith::ops {
namespace {

// The settings are the last input.
int slots_of(const Node& node) {
  node.require(node.in(node.inputs.size() - 1) == floats({MS_TRACKER_SETTINGS}),
               "needs the tracker's settings");
  const int slots = (float_input(node).count() - MS_TRACKER_HEADER) / MS_TRACK;
  node.require(slots > 0, "needs a tracker's state");
  return slots;
}

TensorType track_type(const Node& node) {
  const int width = float_input(node, 1).channels();
  node.require(slots_of(node) > 0 && node.inputs[0]->op->role == Role::variable, "needs a state variable");
  node.require(width == MS_PLAIN_DETECTION || width == MS_MOVING_DETECTION, "needs rows of detections");
  return node.in(0);
}

TensorType peaks_type(const Node& node) {
  const Shape& map = node.in(0).shape;
  node.require(map.size() == 3 && node.in(0) == floats({map[0], map[1], 1}) &&
                   node.in(1) == floats({map[0], map[1], 2}) && node.in(2) == floats({map[0], map[1], 4}),
               "needs a heatmap, sizes and offsets");
  return floats({node.integer("count"), MS_MOVING_DETECTION});
}

TensorType stack_type(const Node& node) {
  const TensorType& frame = node.in(0);
  node.require(frame.element == Element::u8 && frame.shape.size() == 3 && node.in(1) == frame &&
                   float_input(node, 2).channels() == MS_REPORT,
               "needs two frames of bytes, and reports");
  return frame.with_shape({frame.shape[0], frame.shape[1], 2 * frame.channels() + 1});
}

}  // namespace

extern const Op kTrack{
    .name = "track",
    .inputs = 3,
    .type = track_type,
    .lower =
        [](const Node& node, Lowering& to) {
          const int count = node.in(1).rows();
          to.call(KERNEL(ms_track)(to.in(0), slots_of(node), to.in(1), count, node.in(1).channels(), to.in(2),
                                   to.scratch(floats({count}))));
          to.alias(to.in(0));
        },
    .work = [](const Node& node) { return int64_t{slots_of(node)} * node.in(1).rows(); },
    .role = Role::assigns,
};

extern const Op kReportTracks{
    .name = "report_tracks",
    .inputs = 2,
    .type =
        [](const Node& node) {
          return floats({slots_of(node), MS_REPORT});
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_report_tracks)(to.in(0), slots_of(node), to.in(1), to.out()));
        },
};

extern const Op kPeaks{
    .name = "peaks",
    .inputs = 3,
    .type = peaks_type,
    .lower =
        [](const Node& node, Lowering& to) {
          const Shape& map = node.in(0).shape;
          to.call(KERNEL(ms_peaks)(to.in(0), to.in(1), to.in(2), map[0], map[1], node.real("cell_pixels"),
                                   node.type.rows(), to.out()));
        },
};

extern const Op kStackFrames{
    .name = "stack_frames",
    .inputs = 3,
    .type = stack_type,
    .lower =
        [](const Node& node, Lowering& to) {
          const Shape& frame = node.in(0).shape;
          to.call(KERNEL(ms_stack_frames)(to.in(0), to.in(1), frame[0], frame[1], frame[2], to.in(2),
                                          node.in(2).rows(), node.real("threshold"), to.out()));
        },
};

Value tracker_state(int slots) { return variable("tracks", floats({MS_TRACKER_HEADER + slots * MS_TRACK})); }
Value track(const Value& state, const Value& detections, const Value& settings) {
  return make({&kTrack, {state, detections, settings}});
}
Value report_tracks(const Value& state, const Value& settings) {
  return make({&kReportTracks, {state, settings}});
}

Value peaks(const Value& heat, const Value& sizes, const Value& offsets, float cell_pixels, int count) {
  return make({&kPeaks, {heat, sizes, offsets}, {{"cell_pixels", cell_pixels}, {"count", count}}});
}

Value stack_frames(const Value& frame, const Value& previous, const Value& reports, float threshold) {
  return make({&kStackFrames, {frame, previous, reports}, {{"threshold", threshold}}});
}

}  // namespace motesmith::ops
