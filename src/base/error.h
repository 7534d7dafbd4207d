#pragma once

#include <stdexcept>

#include "motesmith/error.h"

namespace motesmith {

// Checks an internal invariant, in every build. A user's mistake throws InputError instead.
inline void ensure(bool holds, const char* invariant) {
  if (!holds) throw std::logic_error(invariant);
}

}  // namespace motesmith
