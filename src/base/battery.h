#pragma once

namespace motesmith {

// A task's [battery] table.
struct Battery {
  double capacity_mah = 0, volts = 0;
  double sleep_ma = 0;    // all that the product draws while the model does not run
  double duty_cycle = 1;  // the share of the time in which the model is in use
  double every_s = 0;     // between runs while it is; 0 for the program's own stride
};

}  // namespace motesmith
