#pragma once

#include "report/wording.h"

namespace motesmith {

// The energy, and where the figure comes from.
std::string energy_text(const Costs& costs);
// Empty unless the task has a battery.
TextTable battery_facts(const Results& results);

}  // namespace motesmith
