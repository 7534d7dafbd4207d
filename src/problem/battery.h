#pragma once

#include "trials/ranking.h"

namespace motesmith {

struct BatteryLife {
  double days = 0, period_s = 0;
  double model_mw = 0, sleep_mw = 0;  // averaged over all the time
  bool keeps_up = true;               // the work for a result ends before the next is due
};

// For the best trial. It gives nothing if the task has no battery, or if the time between runs is not known.
std::optional<BatteryLife> battery_life(const Results& results);

}  // namespace motesmith
