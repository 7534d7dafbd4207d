#pragma once

#include "data/dataset.h"

namespace motesmith {

// Returns for each channel the first unit that its name or a recording states, or an empty string.
std::vector<std::string> first_stated_units(const Dataset& data);

// Converts every recording that states other units to these, with a warning. Throws an InputError if a unit
// measures another quantity. `owner` says in messages whose units they are, such as "the model".
void convert_units(Dataset& data, const std::vector<std::string>& units, const std::string& owner);

}  // namespace motesmith
