#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/detect/load_plan.h"
#include "data/options.h"

namespace motesmith {

// The timing of a recording's rows. It is empty if there is no time column, or if the times never advance.
struct SampleClock {
  // Each row's time counts from the first row, and keeps rising where the column restarts.
  std::vector<double> elapsed_s;
  std::vector<int> breaks;  // These rows follow a pause or a restart.
  double origin_s = 0;      // This is the column's own time at the first row.
  double rate_hz = 0;
  bool restarts = false;
  TimeColumnUse column;
  std::string assumption;  // If the unit was a guess, this is the warning to give.
};

struct TimeColumn {
  std::string heading;
  std::vector<double> times;  // A bad row's time is NaN.
  bool in_seconds = false;    // Dates are in seconds, whatever the column's name or the task says.
  double origin = 0;  // The origin is kept apart from the times, so that their differences stay exact.
};

// If `expected_hz` is not 0, it helps to infer the unit.
SampleClock read_clock(const TimeColumn& column, const DataOptions& options, double expected_hz,
                       const std::string& place);

// Returns the typical time between two rows, allowing for pauses and bursts. Returns 0 if the times never
// advance.
double typical_step(std::span<const double> times);

// Returns true if two rates differ by more than oscillator error and lost samples explain. A rate of 0 is
// unknown, and differs from nothing.
bool rates_differ(double a_hz, double b_hz);

}  // namespace motesmith
