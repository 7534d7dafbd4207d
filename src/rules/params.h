#pragma once

#include <set>

#include "rules/script.h"
#include "search/space.h"

// These functions turn a script's params into search parameters, and write their values back into its text.
namespace motesmith::rules {

inline constexpr const char* kParamPrefix = "rules.";

// Returns the script's params as search parameters. Times are in seconds.
std::vector<Parameter> parameters_of(const Script& script);
// True if this one of those parameters is a time.
bool is_time(const Script& script, const std::string& parameter);
// Returns each param's written value, or else the middle of its range.
Point values_of(const Script& script);
// Returns the script with each param in `values` set to that value, rounded to three digits.
Script with_values(const Script& script, const Point& values);

// True if a rule has this param as its count, as in `a n times within 5s`.
bool is_count(const Script& script, const std::string& param);

// Returns the names of the outputs that are written as `?`, which synthesis must find.
std::vector<std::string> holes_of(const Script& script);
// Returns the script with `lines` inserted above the statement `name`, and with `rule` as that statement's
// value.
Script with_rule(const Script& script, const std::string& name, const std::string& lines,
                 const std::string& rule);

// Returns the names and functions that features and layers depend on. Changing one means training again.
std::set<std::string> read_by_network(const Script& script);

}  // namespace motesmith::rules
