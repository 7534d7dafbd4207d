#pragma once

#include "data/inspect.h"

// These checks find data that loads without an error, but would ruin a model or its score.
namespace motesmith {

// Warns of channels that are constant, only rise, are clipped, or leak the label.
void check_channels(const Dataset& data, Inspection& result);

// Warns of recordings whose values have another magnitude than the rest, which suggests another unit.
void check_units(const Dataset& data, Inspection& result);

// Throws an InputError if the files state no units, and a steady sensor's magnitude differs between labels by
// the ratio of two units. A model would learn the unit instead of the label.
void refuse_units_by_label(const Dataset& data, const DataOptions& options);

}  // namespace motesmith
