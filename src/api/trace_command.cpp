#include <fmt/core.h>

#include "api/answer.h"
#include "base/units.h"
#include "display/text_table.h"
#include "target/meters/trace_file.h"

namespace motesmith::api {

Answer measure_energy(const TraceOptions& options) {
  const MeteredEnergy found =
      measure_trace_file(options.trace, {options.volts, options.rate_hz, options.shunt_ohms,
                                         options.time_column, options.current_column, options.voltage_column,
                                         options.marker_column, options.time_unit, options.current_unit});
  const double low = found.microjoules - found.margin_uj, high = found.microjoules + found.margin_uj;
  return answer(
      {{"energy_uj", found.microjoules},
       {"interval_uj", {low, high}},
       {"energy_source", "measured"},
       {"idle_mw", found.idle_mw},
       {"inferences", found.inferences}},
      aligned({{"Energy", fmt::format("{} an inference, above idle (95% interval {} to {})",
                                      format_microjoules(found.microjoules), format_microjoules(low),
                                      format_microjoules(high))},
               {"Idle", fmt::format("{:.3g} mW", found.idle_mw)},
               {"Source", fmt::format("measured, over {} inferences", with_commas(found.inferences))}}));
}

}  // namespace motesmith::api
