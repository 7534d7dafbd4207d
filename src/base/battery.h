#pragma once

namespace motesmith {

// A task's [battery] table.
struct Battery {
  double capacity_mah = 0, volts = 0;
  double sleep_ma = 0;    // This is all that the product draws while the model is not running.
  double duty_cycle = 1;  // The model is in use for this share of the time.
  // This is the time between runs while in use. If it is 0, the program's stride is used.
  double every_s = 0;
};

}  // namespace motesmith
