#pragma once

#include <functional>

#include "display/trace.h"

namespace motesmith {

// A threshold, and how many windows reach it.
struct Crossing {
  double threshold, positives, negatives;
};

// One for each distinct score, from the highest down, so that the last has the totals. `scored` gives a row's
// score, and whether it is a positive.
std::vector<Crossing> crossings_of(size_t count, const std::function<std::pair<float, bool>(size_t)>& scored);

// A share of no windows is not finite, so a curve that is undefined comes out empty.
Trace curve_of(std::string name, const std::vector<Crossing>& crossings,
               std::pair<double, double> (*point)(const Crossing& at, const Crossing& all));

}  // namespace motesmith
