#pragma once

#include <stdexcept>

#include "ops/rules/logic.h"

// These functions compile conditions to binary decision diagrams. A condition is a graph with the inputs of
// RuleGraphs::follow.
namespace motesmith::rules {

// True if the condition reads only which classes are true, and Booleans that the window gives.
bool is_propositional(const Graph& condition);

struct Uncompilable : std::runtime_error {
  Uncompilable(const std::string& cause, std::string advice)
      : std::runtime_error(cause), remedy(std::move(advice)) {}
  std::string remedy;
};

// Compiles the conjunction of all the graph's outputs. The model's outputs from `classes` on count as false.
// Throws Uncompilable if nothing satisfies it, or if it is too large.
Diagram diagram_of(const Graph& conditions, int classes, bool are_exclusive);

}  // namespace motesmith::rules
