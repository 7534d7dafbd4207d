#pragma once

#include "data/dataset.h"

namespace motesmith {

// What a column identifies, judging by its name.
enum class Identity { nothing, source, person };
Identity identity_of(const std::string& heading);

// Finds the channels that are identifiers and not readings. It finds none if the task lists its channels.
// Throws an InputError if a channel could be either.
std::vector<Identifier> find_identifiers(const Dataset& data, const DataOptions& options);

// Removes the identifiers from the channels, and adds a warning that names them.
void remove_channels(Dataset& data, const std::vector<Identifier>& identifiers);

}  // namespace motesmith
