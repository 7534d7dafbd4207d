#include "problem/battery.h"

namespace motesmith {

std::optional<BatteryLife> battery_life(const Results& results) {
  if (!results.setup.program) return std::nullopt;
  const std::optional<Battery>& battery = results.program().battery;
  if (!battery || !results.best) return std::nullopt;
  const Costs& costs = results.best->costs.value();
  const double period_s = battery->every_s > 0 ? battery->every_s : results.period_s;
  if (period_s == 0) return std::nullopt;
  const double busy_s = costs.stride_s();
  const double runs_per_s = battery->duty_cycle / std::max(period_s, busy_s);
  // A meter reports the energy above the board's idle power. A product that sleeps between runs pays that
  // idle power only while it runs.
  const double model_mw = (costs.energy_uj + costs.idle_uj) * runs_per_s / 1e3;
  const double sleep_mw = battery->sleep_ma * battery->volts * (1 - runs_per_s * busy_s);
  return BatteryLife{battery->capacity_mah * battery->volts / (model_mw + sleep_mw) / 24, period_s, model_mw,
                     sleep_mw, busy_s <= period_s};
}

}  // namespace motesmith
