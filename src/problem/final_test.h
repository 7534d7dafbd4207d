#pragma once

#include "problem/problem.h"
#include "trials/ranking.h"
#include "target/device.h"

namespace motesmith {

// Where only finalists run on the board, the search ends once this many of the best have.
inline constexpr int kBoardFinalists = 3;

// Tests the best trial, on the host over every test window and on the device over as many as `device_cycles`
// allow, and stores the verdict. If a test window breaks a limit, the next best takes its place.
// Throws NothingFits if no trial is left.
Results test_winner(const Problem& problem, Study& study, Device* device, int64_t device_cycles);

}  // namespace motesmith
