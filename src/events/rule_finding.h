#pragma once

#include "rules/synthesis.h"
#include "windowed/training/feature_cache.h"

namespace motesmith {

// For each output that the rules leave open, the rules that best give its events from the true labels of the
// training recordings. Each trial chooses among them for its own network.
using Shortlists = std::map<std::string, std::vector<rules::Synthesised>>;
Shortlists find_rules(const WindowProblem& problem);

// Puts that rule in the output's hole, with the definitions that it needs above it.
rules::Script with_found_rule(const WindowProblem& problem, const rules::Script& script,
                              const std::string& output, const rules::Synthesised& rule);

}  // namespace motesmith
