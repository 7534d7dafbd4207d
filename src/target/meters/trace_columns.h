#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/formats/table.h"
#include "target/meters/trace_file.h"

namespace motesmith {

struct TraceColumn {
  int index = 0;
  double scale = 1;  // It converts to seconds, amperes or volts, and is 0 for times without a unit.
};

struct TraceColumns {
  std::optional<TraceColumn> time, voltage;  // A column is absent if the format gives a constant instead.
  TraceColumn current;
  int marker = 0;
  // Nordic's D0-D7 column holds eight inputs in one cell, and this selects one.
  std::optional<int> marker_digit;
};

// If the header is ambiguous, throws an InputError that names the setting to add.
TraceColumns find_trace_columns(const Table& table, const TraceFormat& format);

// Throws an InputError at the key's place if the format could not suit any file.
void check_trace_format(const TraceFormat& format,
                        const std::function<std::string(const std::string&)>& place_of_key);

// Returns a setting's name as the user would give it, such as "--time-unit" or "meter.time_unit".
std::string trace_setting(const TraceFormat& format, std::string key);

// These lists are for messages about a unit.
constexpr const char* kTraceTimeUnits = "s, ms, us or ns";

}  // namespace motesmith
