#pragma once

#include "ops/ops.h"

// ms_tracking.h defines these, and the rows that they exchange.
namespace motesmith::ops {

// Returns the variable that `track` changes.
Value tracker_state(int slots, bool has_looks);
// The result is the state's new value.
Value track(const Value& state, const Value& detections, const Value& settings);
Value report_tracks(const Value& state, const Value& settings);

// The three maps have [rows, columns] cells, with 1, 2 and 4 channels.
Value peaks(const Value& heat, const Value& sizes, const Value& offsets, float cell_pixels, int count);
Value suppress(const Value& detections, float share);
// The foreground may be null.
Value stack_frames(const Value& frame, const Value& previous, const Value& foreground, const Value& reports,
                   float threshold);
Value looks(const Value& frame, const Value& detections);

inline constexpr int kLongestBackgroundMemory = 255 * 255;
// Updates the background, which is a state variable, and gives the frame's difference from it.
Value foreground(const Value& frame, int memory);
Value blobs(const Value& foreground, int contrast, float area, int count);

// The corners are rows of x and y.
Value inside(const Value& reports, const Value& corners);
// It changes a new state variable called `name`.
Value crossings(const std::string& name, const Value& reports, const Value& line);

}  // namespace motesmith::ops
