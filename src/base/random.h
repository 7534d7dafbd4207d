#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

namespace motesmith {

// A SplitMix64 generator. The distributions are written out because the standard library's differ between
// implementations, and a study must be reproducible on any machine.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15ULL;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL;
    return z ^ (z >> 31);
  }

  // The result is in [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  // The result is in [0, count).
  int below(size_t count) { return static_cast<int>(next() % count); }
  // The result is in [low, high].
  int between(int low, int high) { return low + below(high - low + 1); }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  uint64_t state_;
};

// Returns the seed of an independent random stream, such as one trial's within a study.
inline uint64_t derive_seed(uint64_t seed, uint64_t stream) {
  return Random(Random(seed).next() ^ stream).next();
}

}  // namespace motesmith
