#pragma once

#include <optional>
#include <string>

#include "target/meter.h"
#include "target/meters/analysis.h"

namespace motesmith {

// The settings that a recorded trace's header does not give. Every field is optional.
struct TraceFormat {
  std::optional<double> volts;    // This is the supply voltage. Without it, a column gives the voltage.
  std::optional<double> rate_hz;  // It replaces a time column.
  // If it is set, the current's column holds the voltage across this resistor.
  std::optional<double> shunt_ohms;
  // A column is given by its name, with or without the unit, or by its number from 1.
  std::string time_column, current_column, voltage_column, marker_column;
  std::string time_unit, current_unit;  // They are units such as "ms" and "uA".
  // If it is true, messages name a flag such as --current-unit, and otherwise a key such as
  // meter.current_unit.
  bool set_by_flags = true;
};

// These throw an InputError for a bad file or a bad format.
PowerTrace read_trace_file(const fs::path& path, const TraceFormat& format);
MeteredEnergy measure_trace_file(const fs::path& path, const TraceFormat& format);

}  // namespace motesmith
