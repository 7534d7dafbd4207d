#pragma once

#include "data/dataset.h"

// Firmware often prints a signed count as unsigned, so that -1 becomes 65535.
namespace motesmith {

// Returns how many values a channel's counts can take if data.signed_bits gives their width, or else 0.
double signed_range_of(const std::string& channel, const DataOptions& options);

inline double with_sign(double count, double range) {
  return 2 * count >= range && count < range ? count - range : count;
}

// Throws an InputError if a channel seems to have lost its sign, and data.signed_bits does not name it.
void refuse_lost_signs(const Dataset& data, const DataOptions& options);

}  // namespace motesmith
