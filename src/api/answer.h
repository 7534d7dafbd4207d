#pragma once

#include "base/text.h"
#include "display/answer.h"
#include "motesmith/motesmith.h"
#include "study/record_json.h"
#include "target/qemu.h"

namespace motesmith::api {

inline Json json_of(const QemuCheck& qemu) {
  return {{"passed", qemu.status == QemuStatus::agrees ? Json(true) : Json()}, {"detail", qemu.detail}};
}

// A cost that is not known is null.
inline Json json_of(const std::optional<Costs>& known_costs) {
  const Costs costs = known_costs.value_or(Costs{});
  const auto known = [&](auto value) { return known_costs ? Json(value) : Json(); };
  const auto timed = [&](auto value) { return costs.cycles > 0 ? Json(value) : Json(); };
  return {{"ram_bytes", known(costs.ram_bytes)},
          {"flash_bytes", known(costs.flash_bytes)},
          {"parameter_bytes", known(costs.parameter_bytes)},
          {"state_bytes", known(costs.state_bytes)},
          {"cycles", timed(costs.cycles)},
          {"stride_cycles", costs.stride_cycles > 0 ? Json(costs.stride_cycles) : Json()},
          {"cpu_load", costs.cpu_load > 0 ? Json(costs.cpu_load) : Json()},
          {"latency_ms", timed(costs.latency_s * 1e3)},
          {"energy_uj", timed(costs.energy_uj)},
          {"cost_source", known(costs.source)},
          {"energy_source", timed(costs.energy_method == kByMeter ? "measured" : "estimated")},
          {"energy_method", timed(costs.energy_method)},
          {"energy_high_uj", costs.energy_high_uj > 0 ? Json(costs.energy_high_uj) : Json()},
          {"unlike_training", costs.out_of_distribution.empty() ? Json() : Json(costs.out_of_distribution)}};
}

// Each metric's value by its name, and its 95% interval under "intervals".
inline Json json_of(const std::map<std::string, Figure>& figures) {
  Json values = Json::object(), intervals = Json::object();
  for (const auto& [metric, figure] : figures) {
    values[metric] = figure.value;
    intervals[metric] = {figure.low, figure.high};
  }
  values["intervals"] = intervals;
  return values;
}

}  // namespace motesmith::api
