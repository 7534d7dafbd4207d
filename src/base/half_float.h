#pragma once

#include <cstdint>

namespace motesmith {

// Converts the bits of an IEEE 754 half-precision number. The result is exact.
float half_to_float(uint16_t bits);

}  // namespace motesmith
