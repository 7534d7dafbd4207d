#pragma once

#include "data/dataset.h"

namespace motesmith {

// A float has seven digits, so a small signal on a large offset is lost unless the offset goes first.

// The level of each channel or target that changes by only a few steps of a float, or not at all.
std::map<std::string, double> offsets_to_try(const Dataset& data);

// Of those that `data` was then read with, the ones that showed changes which floats had lost.
std::map<std::string, double> offsets_worth_keeping(const Dataset& data);

// The task's offset for a channel or a target, or 0.
double offset_of(const std::string& name, const DataOptions& options);
// Empty if all are 0.
std::vector<double> offsets_of(const std::vector<std::string>& names, const DataOptions& options);

}  // namespace motesmith
