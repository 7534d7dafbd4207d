#pragma once

#include "ops/estimation/kalman.h"
#include "rules/translation.h"

namespace motesmith::rules {

struct FilterOptions {
  ops::OutlierGate gate;
  double rate_hz;
  int stride;
  double usual_accuracy = 0;  // If this is set, a fix ends with the accuracy that it states.
};

// Builds the extended Kalman filter that a script's equations state. Its Jacobians come from automatic
// differentiation. `follow` predicts, `fix` updates if anything is measured, and both give
// ops::kalman_report.
RuleGraphs filter_of(const Translation& rules, const FilterOptions& options);

// Returns an effect that runs for each sample and counts its rows, so that the filter knows the time since
// its last prediction.
Value count_rows(const Value& rows);

// Returns the names that the script's `measure` equations have, in the order of a fix's values.
std::vector<std::string> measured_names(const Script& script);

}  // namespace motesmith::rules
