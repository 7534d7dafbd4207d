#pragma once

#include <string>
#include <vector>

#include "data/options.h"

namespace motesmith {

// What a recording's time column shows. With no such column, or one that never advances, it is empty.
struct Clock {
  std::vector<double> elapsed_s;  // for each row, from the first; it runs on where the column restarts
  std::vector<int> breaks;        // rows that follow a pause or a restart
  double origin_s = 0;            // the column's own time at the first row
  double rate_hz = 0;
  bool restarts = false;
  std::string assumption;  // for a warning, if the unit was a guess
};

struct TimeColumn {
  std::string heading;
  std::vector<double> times;  // NaN for a bad row
  bool in_seconds = false;    // whatever the heading or the task says, as with dates
  double origin = 0;          // to add to each time; kept apart so that their differences stay exact
};

// `expected_hz`, if not 0, helps to settle the unit.
Clock read_clock(const TimeColumn& column, const DataOptions& options, double expected_hz,
                 const std::string& place);

// Between two rows, whatever pauses and bursts the times have. 0 if they never advance.
double typical_step(const std::vector<double>& times);

// Whether two rates differ by more than oscillators and lost samples explain. An unknown one, 0, does not.
bool rates_differ(double a_hz, double b_hz);

}  // namespace motesmith
