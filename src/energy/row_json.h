#pragma once

#include "energy/energy_data.h"

// These functions write and parse the lines of an energy data set, each of which is one JSON object.
namespace motesmith {

std::string header_line(const Testbed& testbed);
std::string row_line(const EnergyRow& row);

// These throw an InputError at `place`.
Testbed parse_header_line(std::string_view line, const std::string& place);
EnergyRow parse_row_line(std::string_view line, const std::string& place);

// Returns true if the line is complete JSON.
bool is_whole_line(std::string_view line);

}  // namespace motesmith
