#pragma once

#include "search/observation.h"
#include "search/strategies/logic_program.h"

namespace motesmith {

// What a trial's curves show, by the names that the tuner's rules use. NaN where it is not known.
Measures symptoms_of(const Observation& observation);

// above(symptom, number), below(symptom, number), and exceeds(limit) or exceeds(any).
LogicProgram::Facts facts_about(const Observation& observation);

// The tuner's rules, unless the user gives others.
TextFile default_tuning_rules();

}  // namespace motesmith
