#include "report/energy_text.h"

#include <fmt/core.h>

#include "base/units.h"
#include "deploy/publish.h"
#include "problem/battery.h"

namespace motesmith {
namespace {

// Few cells hold their charge for longer.
constexpr double kShelfLifeDays = 3650;

std::string span_text(double days) {
  return days < 2     ? fmt::format("{:.3g} hours", 24 * days)
         : days < 730 ? fmt::format("{:.3g} days", days)
                      : fmt::format("{:.1f} years", days / 365.25);
}

std::string power_text(double milliwatts) {
  return milliwatts < 0.9995 ? fmt::format("{:.3g} uW", 1e3 * milliwatts)
                             : fmt::format("{:.3g} mW", milliwatts);
}

}  // namespace

std::string energy_text(const Costs& costs) {
  const std::string energy = format_microjoules(costs.energy_uj) + " " + energy_span_text(costs);
  const char* by_power = " (estimated: cycles times the board's power)";
  if (!costs.out_of_distribution.empty()) {
    return energy + (costs.energy_method == kByPower ? by_power : " (estimated by the board's estimator)") +
           "; in doubt, since the program is unlike the estimator's training set: " +
           costs.out_of_distribution;
  }
  if (costs.energy_method == kByPower) return energy + by_power;
  return fmt::format("{}{} ({}; its 95% interval reaches {})", energy,
                     costs.idle_uj > 0 ? ", above idle" : "",
                     costs.energy_method == kByMeter ? "measured" : "estimated by the board's estimator",
                     format_microjoules(costs.energy_high_uj));
}

TextTable battery_facts(const Results& results) {
  const std::optional<BatteryLife> life = battery_life(results);
  if (!life) return {};
  const Battery& battery = results.program().battery.value();
  TextTable facts{
      {"Battery",
       fmt::format("{} on {:g} mAh at {:g} V (estimated{})", span_text(life->days), battery.capacity_mah,
                   battery.volts,
                   life->days > kShelfLifeDays ? "; the cell's own leakage will end it sooner" : "")},
      {"", fmt::format(
               "a result every {}{} takes {} on average, and sleep {}", format_seconds(life->period_s),
               battery.duty_cycle < 1 ? fmt::format(", {:.3g}% of the time,", 100 * battery.duty_cycle) : "",
               power_text(life->model_mw), power_text(life->sleep_mw))}};
  if (!life->keeps_up)
    facts.push_back({"", "a result takes longer than that, so they are counted back to back"});
  return facts;
}

}  // namespace motesmith
