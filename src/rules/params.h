#pragma once

#include <set>

#include "rules/script.h"
#include "search/space.h"

// A script's params as search parameters, and their values written back into its text.
namespace motesmith::rules {

inline constexpr const char* kParamPrefix = "rules.";

// Times are in seconds.
std::vector<Parameter> parameters_of(const Script& script);
// As they are written, or else the middle of each range.
Point values_of(const Script& script);
// With each param that `values` has set to that, to three digits.
Script with_values(const Script& script, const Point& values);

// The outputs that are left to be found.
std::vector<std::string> holes_of(const Script& script);
// With `lines` above the statement `name`, and `rule` as its value.
Script with_rule(const Script& script, const std::string& name, const std::string& lines,
                 const std::string& rule);

// The names and functions that features and layers depend on. Changing one means training again.
std::set<std::string> read_by_network(const Script& script);

}  // namespace motesmith::rules
