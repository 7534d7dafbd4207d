#pragma once

#include <optional>
#include <string>

#include "target/meter.h"
#include "target/meters/analysis.h"

namespace motesmith {

// What a recorded trace's header does not say. Every field may be left empty.
struct TraceFormat {
  std::optional<double> volts;       // of the supply; else they come from a column
  std::optional<double> rate_hz;     // in place of a time column
  std::optional<double> shunt_ohms;  // the current's column holds the voltage across this resistor
  // Headings, with or without their units, or numbers from 1.
  std::string time_column, current_column, voltage_column, marker_column;
  std::string time_unit, current_unit;  // such as "ms" and "uA"
  // Whether messages name a field as the flag --current-unit, or as the key meter.current_unit.
  bool set_by_flags = true;
};

// These throw an InputError for a bad file or a bad format.
PowerTrace read_trace_file(const fs::path& path, const TraceFormat& format);
MeteredEnergy measure_trace_file(const fs::path& path, const TraceFormat& format);

}  // namespace motesmith
