#pragma once

#include "windowed/recipe.h"

namespace motesmith {

// Lets firmware change the program's params in a stream, and calibrate it if it is an anomaly detector.
//
// `run` has no state, so it hands on the values that those steps read, and `follow` repeats the steps with
// the state. Until the firmware changes something, every result is the same to the bit.
Program with_adjustments(Program program, const Candidate& candidate);

}  // namespace motesmith
