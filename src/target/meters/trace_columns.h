#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/formats/table.h"
#include "target/meters/trace_file.h"

namespace motesmith {

struct TraceColumn {
  int index = 0;
  double scale = 1;  // to seconds, amperes or volts; 0 for times that have no unit
};

struct TraceColumns {
  std::optional<TraceColumn> time, voltage;  // absent where the format gives a constant
  TraceColumn current;
  int marker = 0;
  std::optional<int> marker_digit;  // within Nordic's D0-D7, which holds eight inputs in one cell
};

// Throws an InputError that names the deciding setting wherever the header leaves a doubt.
TraceColumns find_trace_columns(const Table& table, const TraceFormat& format);

// Throws an InputError, at the place of the key, for a format that could suit no file.
void check_trace_format(const TraceFormat& format,
                        const std::function<std::string(const std::string&)>& place_of_key);

// "--time-unit" or "meter.time_unit".
std::string trace_setting(const TraceFormat& format, std::string key);

// For messages about a unit.
constexpr const char* kTraceTimeUnits = "s, ms, us or ns";

}  // namespace motesmith
