#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace motesmith {

// These parse a positive number with its unit, or throw an InputError at `place`. A size may omit its unit.
// "kB" is 1,000 bytes, while "KiB", "KB" and "K" are 1,024, as on data sheets.
int64_t parse_bytes(std::string_view text, const std::string& place);
double parse_seconds(std::string_view text, const std::string& place);
double parse_microjoules(std::string_view text, const std::string& place);
double parse_milliamps(std::string_view text, const std::string& place);
double parse_milliamp_hours(std::string_view text, const std::string& place);

// These give about three digits, in a unit that the parsers accept.
std::string format_bytes(int64_t bytes);
std::string format_seconds(double seconds);
std::string format_microjoules(double microjoules);

}  // namespace motesmith
