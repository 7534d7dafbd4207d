#pragma once

#include "ops/ops.h"

// ms_tracking.h defines these, and the rows that they exchange.
namespace motesmith::ops {

// Returns the variable that `track` changes.
Value tracker_state(int slots);
// The result is the state's new value.
Value track(const Value& state, const Value& detections, const Value& settings);
Value report_tracks(const Value& state, const Value& settings);

// The three maps have [rows, columns] cells, with 1, 2 and 4 channels.
Value peaks(const Value& heat, const Value& sizes, const Value& offsets, float cell_pixels, int count);
Value stack_frames(const Value& frame, const Value& previous, const Value& reports, float threshold);

}  // namespace motesmith::ops
