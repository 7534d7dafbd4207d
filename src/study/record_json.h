#pragma once

#include "base/json.h"
#include "study/records.h"

// Records as the study stores them. These field names are a released format: see study.h.
namespace motesmith {

NLOHMANN_JSON_SERIALIZE_ENUM(Kind, {{Kind::classify, "classify"},
                                    {Kind::anomaly, "anomaly"},
                                    {Kind::regress, "regress"},
                                    {Kind::track, "track"},
                                    {Kind::multilabel, "multilabel"},
                                    {Kind::odometry, "odometry"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Goal::Method, {{Goal::Method::weights, "weights"},
                                            {Goal::Method::ideal, "ideal"},
                                            {Goal::Method::pareto, "pareto"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Aim, name, maximises, weight, per, ideal, limit, reference, is_on_front)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Goal, method, aims)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Curves, training_loss, validation_loss, training_score, validation_score)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reason, parent, actions, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ConstraintNote, text, figures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FilterNote, states, measured, fixes, span_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DrawnPath, name, truth, inertial, fused, fixes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Battery, capacity_mah, volts, sleep_ma, duty_cycle, every_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputRange, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setup, identity, board, board_name, metric, split_method, ram_limit_bytes,
                                   flash_limit_bytes, counts_state, channels, labels, rate_hz, reading,
                                   count_scales, kind, parameter_limit_bytes, answers_unknown, makes_faults,
                                   goal, is_tuning, constraints, decodes, filter, battery, units,
                                   input_ranges, warnings, output_offsets)
// Earlier versions lack those from energy_method on.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Costs, ram_bytes, flash_bytes, state_bytes, cycles, latency_s,
                                                energy_uj, source, parameter_bytes, has_room_to_stream,
                                                energy_method, energy_high_uj, idle_uj, strangeness,
                                                stride_cycles, cpu_load, includes_state, block)
// The fields that have no column of their own.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, fold_scores, usage, epochs, work, detail, estimate_fits,
                                   rung_scores, float_score, extends, measures, curves, reason, tuned, rules,
                                   violations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LayerRow, name, result, cycles, constant_bytes, ram_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, value, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace, name, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PartScore, name, count, measures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Resampling, name, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DrawnEvent, recording, event, start_s, end_s, allowed, alarms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DrawnSequence, name, objects, tracks, object_counts, track_counts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Findings, resampling, event_resampling, parts, sureness, roc,
                                                alarm_rates, precision_curves, fits, drifts, fused_drifts,
                                                events, sequences)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, windows, figures, confusion, costs, layers, device_windows,
                                   device_matches_host, objection, paths, findings)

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

}  // namespace motesmith
