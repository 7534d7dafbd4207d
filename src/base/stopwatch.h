#pragma once

#include <chrono>

namespace motesmith {

// Measures the time since it was constructed. Changes to the system's clock do not affect it.
class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace motesmith
