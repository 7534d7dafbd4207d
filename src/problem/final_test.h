#pragma once

#include "problem/problem.h"
#include "target/device.h"
#include "trials/ranking.h"

namespace motesmith {

// With target.on = "finalists", the search ends once this many of the best trials have run on the board.
inline constexpr int kBoardFinalists = 3;

// Tests the best trial on every test window on the host, and on as many on the device as `device_cycles`
// allow. It stores the result. If a test window breaks a limit, the next best trial takes its place. Throws
// NothingFits if no trial is left.
Results test_winner(const Problem& problem, Study& study, Device* device, int64_t device_cycles);

}  // namespace motesmith
