#pragma once

#include "data/dataset.h"

namespace motesmith {

// A float has seven digits, so a small signal on a large offset is lost unless the offset is subtracted
// first.

// Returns the median of each channel or target that changes by only a few steps of a float, or not at all.
std::map<std::string, double> offsets_to_try(const Dataset& data);

// Of the offsets that `data` was read with, returns those that revealed changes which a float had lost.
std::map<std::string, double> offsets_worth_keeping(const Dataset& data);

// True if the name is that of a channel or of a regression's target, which are what an offset applies to.
bool is_channel_or_target(const std::string& name, const Dataset& data);

// Returns the offset that the options give a channel or a target, or 0.
double offset_of(const std::string& name, const DataOptions& options);
// Returns an offset for each name, or an empty list if all are 0.
std::vector<double> offsets_of(const std::vector<std::string>& names, const DataOptions& options);

}  // namespace motesmith
