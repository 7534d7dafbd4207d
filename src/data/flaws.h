#pragma once

#include "data/inspect.h"

// What reads well and still ruins a model, or its score.
namespace motesmith {

// Recordings, examples or stretches of rows that occur twice, above all on both sides of the split.
void check_copies(const Dataset& data, Inspection& result);

// Channels that are constant, only rise, are clipped, or give the answer away.
void check_channels(const Dataset& data, Inspection& result);

// Recordings whose stated units, or whose sizes of value, are not those of the rest.
void check_units(const Dataset& data, Inspection& result);

// Throws an InputError if a recording states another unit than `trained` has for one of its channels.
void refuse_other_units(const Dataset& data, const std::vector<std::string>& trained);

}  // namespace motesmith
