#pragma once

#include "energy/energy_data.h"

// The lines of an energy data set, each one JSON object.
namespace motesmith {

std::string header_line(const Testbed& testbed);
std::string row_line(const EnergyRow& row);

// These throw an InputError at `place`.
Testbed parse_header_line(std::string_view line, const std::string& place);
EnergyRow parse_row_line(std::string_view line, const std::string& place);

// Whether it is JSON to its end.
bool is_whole_line(std::string_view line);

}  // namespace motesmith
