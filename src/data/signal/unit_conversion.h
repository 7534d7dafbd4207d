#pragma once

#include "data/dataset.h"

namespace motesmith {

// For each channel, the first unit that its name or a recording states; empty where none does.
std::vector<std::string> first_stated_units(const Dataset& data);

// Brings every recording that states another unit to these, and says so in a warning. Throws an InputError
// if a unit measures something else. `owner` has the wanted units, as "the model" does.
void convert_units(Dataset& data, const std::vector<std::string>& units, const std::string& owner);

}  // namespace motesmith
