#pragma once

#include "base/input_limits.h"
#include "base/json.h"
#include "study/records.h"

// Records as the study stores them. The names of these fields are the stored keys, so renaming one takes an
// upgrade. tests/stored fails if one changes.
namespace motesmith {

NLOHMANN_JSON_SERIALIZE_ENUM(Goal::Method, {{Goal::Method::weights, "weights"},
                                            {Goal::Method::ideal, "ideal"},
                                            {Goal::Method::pareto, "pareto"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Aim, name, maximises, weight, per, ideal, limit, reference, is_on_front)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Goal, method, aims)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Curves, training_loss, validation_loss, training_score, validation_score)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reason, parent, actions, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ConstraintNote, text, figures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Battery, capacity_mah, volts, sleep_ma, duty_cycle, every_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputRange, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, has_fpu, has_dsp, flash_wait_states, flash_read_bytes,
                                   flash_cache_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProgramSetup, kind, board, board_name, split_method, target,
                                   ram_limit_bytes, flash_limit_bytes, parameter_limit_bytes, counts_state,
                                   battery, constraints, reading, rate_hz, channels, units, count_scales,
                                   input_ranges, labels, output_offsets, details)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setup, identity, metric, goal, warnings, program)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Costs, ram_bytes, flash_bytes, state_bytes, cycles, latency_s, energy_uj,
                                   source, parameter_bytes, has_room_to_stream, energy_method, energy_high_uj,
                                   idle_uj, out_of_distribution, stride_cycles, cpu_load, includes_state,
                                   block)
// The fields that have no column of their own.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, fold_scores, usage, epochs, work, detail, estimate_fits,
                                   rung_scores, float_score, extends, measures, curves, reason, tuned, rules,
                                   violations, ranking_score, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LayerRow, name, result, cycles, constant_bytes, ram_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, value, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PartScore, name, count, measures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IndependentUnits, name, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Baseline, name, score, test)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestResult, windows, figures, confusion, costs, layers, device_windows,
                                   device_matches_host, objection, units, parts, baselines, plots)

inline nlohmann::json json_of(const Point& point) {
  nlohmann::json object = nlohmann::json::object();
  for (const auto& entry : point)
    std::visit([&](const auto& value) { object[entry.first] = value; }, entry.second);
  return object;
}

inline Point point_of(const nlohmann::json& object) {
  Point point;
  for (const auto& [name, value] : object.items()) {
    point[name] = value.is_boolean()          ? ParamValue(value.get<bool>())
                  : value.is_number_integer() ? ParamValue(value.get<int64_t>())
                  : value.is_number()         ? ParamValue(value.get<double>())
                                              : ParamValue(value.get<std::string>());
  }
  return point;
}

// Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
template <class Json>
std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline nlohmann::json parse_record(const std::string& text) {
  if (json_nesting(text) > kMostDocumentNesting) throw std::out_of_range("nested too deeply");
  return nlohmann::json::parse(text);
}

}  // namespace motesmith
