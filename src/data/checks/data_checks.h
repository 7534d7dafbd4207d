#pragma once

#include "data/inspect.h"

// What reads well and still ruins a model, or its score.
namespace motesmith {

// Channels that are constant, only rise, are clipped, or give the answer away.
void check_channels(const Dataset& data, Inspection& result);

// Recordings whose sizes of value are not those of the rest.
void check_units(const Dataset& data, Inspection& result);

// Throws an InputError if the files state no units, and a steady sensor's size differs by label as it does
// between two units.
void refuse_units_by_label(const Dataset& data, const DataOptions& options);

}  // namespace motesmith
