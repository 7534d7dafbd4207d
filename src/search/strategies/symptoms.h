#pragma once

#include "search/observation.h"
#include "search/strategies/logic_program.h"

namespace motesmith {

// Measures symptoms such as overfitting from a trial's curves, under the names that the tuner's rules use. An
// unknown one is NaN.
Measures symptoms_of(const Observation& observation);

// Defines the built-in atoms above(symptom, number), below(symptom, number), exceeds(limit) and exceeds(any).
LogicProgram::Facts facts_about(const Observation& observation);

// Returns the rules that the tuner uses unless the user gives others.
TextFile default_tuning_rules();

}  // namespace motesmith
