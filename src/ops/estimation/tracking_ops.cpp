#include "ops/estimation/tracking_ops.h"

#include "ops/define.h"

namespace motesmith::ops {
namespace {

// The settings are the last input.
bool has_looks(const Node& node) {
  return node.in(node.inputs.size() - 1) == floats({MS_SETTINGS_WITH_LOOKS});
}

int floats_of_track(bool with_look) { return MS_TRACK + (with_look ? MS_LOOK : 0); }

int slots_of(const Node& node) {
  node.require(has_looks(node) || node.in(node.inputs.size() - 1) == floats({MS_TRACKER_SETTINGS}),
               "needs the tracker's settings");
  const int slots = (float_input(node).count() - MS_TRACKER_HEADER) / floats_of_track(has_looks(node));
  node.require(slots > 0, "needs a tracker's state");
  return slots;
}

TensorType track_type(const Node& node) {
  const int width = float_input(node, 1).channels();
  node.require(slots_of(node) > 0 && node.inputs[0]->op->role == Role::variable, "needs a state variable");
  node.require(has_looks(node) ? width == MS_DETECTION_WITH_LOOK
                               : width == MS_PLAIN_DETECTION || width == MS_MOVING_DETECTION,
               "needs rows of detections");
  return node.in(0);
}

int rows_of(const Node& node, size_t input, int width) {
  const TensorType& type = node.in(input);
  node.require(type == floats({type.rows(), width}), "needs rows of detections or reports");
  return type.rows();
}

const Shape& frame_of(const Node& node, size_t input) {
  const TensorType& frame = node.in(input);
  node.require(frame.element == Element::u8 && frame.shape.size() == 3 &&
                   (frame.channels() == 1 || frame.channels() == 3),
               "needs a grey or colour frame of bytes");
  return frame.shape;
}

TensorType background_of(const Shape& frame) {
  return {Element::u8, {MS_BACKGROUND_HEADER + frame[0] * frame[1] * (frame[2] + 1)}};
}

TensorType foreground_type(const Node& node) {
  const Shape& frame = frame_of(node, 1);
  node.require(node.in(0) == background_of(frame), "needs a background of the frame's size");
  return {Element::u8, {frame[0], frame[1], 1}};
}

TensorType background_type(const Node& node) {
  foreground_type(node);
  node.require(node.inputs[0]->op->role == Role::variable && node.integer("memory") > 0 &&
                   node.integer("memory") <= kLongestBackgroundMemory,
               "needs a state variable, and a memory");
  return node.in(0);
}

TensorType crossings_type(const Node& node) {
  node.require(node.inputs[0]->op->role == Role::variable &&
                   node.in(0) == floats({1 + MS_SIGHTING * rows_of(node, 1, MS_REPORT)}) &&
                   node.in(2) == floats({4}),
               "needs a state variable of its size, and a line");
  return node.in(0);
}

TensorType peaks_type(const Node& node) {
  const Shape& map = node.in(0).shape;
  node.require(map.size() == 3 && node.in(0) == floats({map[0], map[1], 1}) &&
                   node.in(1) == floats({map[0], map[1], 2}) && node.in(2) == floats({map[0], map[1], 4}),
               "needs a heatmap, sizes and offsets");
  return floats({node.integer("count"), MS_MOVING_DETECTION});
}

// A fourth input, if there is one, is the foreground.
TensorType stack_type(const Node& node) {
  const int extra = static_cast<int>(node.inputs.size()) - 3;
  node.require(extra == 0 || extra == 1, "wrong number of inputs");
  const Shape& frame = frame_of(node, 0);
  node.require(node.in(1) == node.in(0) && rows_of(node, 2, MS_REPORT) > 0 &&
                   (extra == 0 || frame_of(node, 3) == Shape{frame[0], frame[1], 1}),
               "needs frames of one size, and reports");
  return node.in(0).with_shape({frame[0], frame[1], 2 * frame[2] + extra + 1});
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
    .inputs = kAnyInputs,
    .type = stack_type,
    .lower =
        [](const Node& node, Lowering& to) {
          const Shape& frame = node.in(0).shape;
          const int has_foreground = node.inputs.size() > 3 ? 1 : 0;
          to.call(KERNEL(ms_stack_frames)(to.in(0), to.in(1), to.in(has_foreground ? 3 : 0), has_foreground,
                                          frame[0], frame[1], frame[2], to.in(2), node.in(2).rows(),
                                          node.real("threshold"), to.out()));
        },
};

extern const Op kSuppress{
    .name = "suppress",
    .inputs = 1,
    .type =
        [](const Node& node) {
          return floats({rows_of(node, 0, MS_MOVING_DETECTION), MS_MOVING_DETECTION});
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_suppress)(to.in(0), node.type.rows(), node.type.channels(), node.real("share"),
                                      to.out()));
        },
};

extern const Op kLooks{
    .name = "looks",
    .inputs = 2,
    .type =
        [](const Node& node) {
          frame_of(node, 0);
          return floats({rows_of(node, 1, MS_MOVING_DETECTION), MS_DETECTION_WITH_LOOK});
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const Shape& frame = node.in(0).shape;
          to.call(
              KERNEL(ms_looks)(to.in(0), frame[0], frame[1], frame[2], to.in(1), node.type.rows(), to.out()));
        },
};

extern const Op kBackground{
    .name = "background",
    .inputs = 2,
    .type = background_type,
    .lower =
        [](const Node& node, Lowering& to) {
          const Shape& frame = node.in(1).shape;
          to.call(KERNEL(ms_background)(to.in(0), to.in(1), frame[0] * frame[1], frame[2],
                                        node.integer("memory")));
          to.alias(to.in(0));
        },
    .role = Role::assigns,
};

extern const Op kForeground{
    .name = "foreground",
    .inputs = 2,
    .type = foreground_type,
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(
              KERNEL(ms_foreground)(to.in(0), to.in(1), node.type.count(), node.in(1).channels(), to.out()));
        },
};

extern const Op kBlobs{
    .name = "blobs",
    .inputs = 1,
    .type =
        [](const Node& node) {
          node.require(frame_of(node, 0)[2] == 1 && node.real("area") > 0, "needs a foreground, and an area");
          return floats({node.integer("count"), MS_PLAIN_DETECTION});
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const Shape& frame = node.in(0).shape;
          to.call(KERNEL(ms_blobs)(to.in(0), frame[0], frame[1], node.integer("contrast"), node.real("area"),
                                   node.type.rows(),
                                   to.scratch({Element::i32, {MS_OPEN_BLOBS, MS_BLOB_INTEGERS}}), to.out()));
        },
};

extern const Op kInside{
    .name = "inside",
    .inputs = 2,
    .type =
        [](const Node& node) {
          node.require(rows_of(node, 0, MS_REPORT) > 0 && rows_of(node, 1, 2) >= 3,
                       "needs reports and corners");
          return floats({1});
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_inside)(to.in(0), node.in(0).rows(), to.in(1), node.in(1).rows(), to.out()));
        },
};

extern const Op kCrossings{
    .name = "crossings",
    .inputs = 3,
    .type = crossings_type,
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_crossings)(to.in(0), to.in(1), node.in(1).rows(), to.in(2)));
          to.alias(to.in(0));
        },
    .role = Role::assigns,
};

Value tracker_state(int slots, bool has_looks) {
  return variable("tracks", floats({MS_TRACKER_HEADER + slots * floats_of_track(has_looks)}));
}
Value track(const Value& state, const Value& detections, const Value& settings) {
  return make({&kTrack, {state, detections, settings}});
}
Value report_tracks(const Value& state, const Value& settings) {
  return make({&kReportTracks, {state, settings}});
}

Value peaks(const Value& heat, const Value& sizes, const Value& offsets, float cell_pixels, int count) {
  return make({&kPeaks, {heat, sizes, offsets}, {{"cell_pixels", cell_pixels}, {"count", count}}});
}

Value stack_frames(const Value& frame, const Value& previous, const Value& foreground, const Value& reports,
                   float threshold) {
  Values inputs{frame, previous, reports};
  if (foreground) inputs.push_back(foreground);
  return make({&kStackFrames, std::move(inputs), {{"threshold", threshold}}});
}

Value suppress(const Value& detections, float share) {
  return make({&kSuppress, {detections}, {{"share", share}}});
}

Value looks(const Value& frame, const Value& detections) { return make({&kLooks, {frame, detections}}); }

Value foreground(const Value& frame, int memory) {
  const Value state = variable("background", background_of(frame->type.shape));
  const Value learned = named(make({&kBackground, {state, frame}, {{"memory", memory}}}), "background");
  return make({&kForeground, {learned, frame}});
}

Value blobs(const Value& foreground, int contrast, float area, int count) {
  return make({&kBlobs, {foreground}, {{"contrast", contrast}, {"area", area}, {"count", count}}});
}

Value inside(const Value& reports, const Value& corners) { return make({&kInside, {reports, corners}}); }

Value crossings(const std::string& name, const Value& reports, const Value& line) {
  const Value state = variable(name, floats({1 + MS_SIGHTING * reports->type.rows()}));
  return slice_rows(make({&kCrossings, {state, reports, line}}), 0, 1);
}

}  // namespace motesmith::ops
