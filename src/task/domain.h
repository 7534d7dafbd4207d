#pragma once

#include <string>

#include "base/toml_table.h"
#include "search/space.h"

namespace motesmith {

// The values that a user allows a parameter: one value, a list of choices, { choices = [...] }, or
// { low, high, log }, which is a range of integers if both bounds are. `name` is its dotted name in messages.
Domain parse_domain(const toml::node& node, const std::string& name, bool may_have_condition = false);

ParamValue parse_value(const toml::node& node, const std::string& name);

// These write a domain and a value as a task file would.
std::string to_string(const Domain& domain);
std::string literal(const ParamValue& value);
// The ends of a range, or all the choices. A domain lies within another if all of these do.
std::vector<ParamValue> extremes(const Domain& domain);

}  // namespace motesmith
