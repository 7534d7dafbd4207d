#pragma once

#include <exception>
#include <stop_token>

namespace motesmith {

// Thrown to unwind long work that is no longer wanted. It does not mean that the work failed.
struct Cancelled : std::exception {};

inline void throw_if_cancelled(const std::stop_token& token) {
  if (token.stop_requested()) throw Cancelled();
}

}  // namespace motesmith
