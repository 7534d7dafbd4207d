#pragma once

#include <set>

#include "data/options.h"
#include "data/split/units.h"

namespace motesmith {

// A unit is for testing if its draw, from 0 to 1, is below the test share. A draw depends on the unit alone,
// so adding data leaves the others on their sides.

// Numbered names get evenly spread draws, so even a few takes give close to the share asked for.
double draw_by_name(const std::vector<std::string>& parts, uint64_t seed);
// `repeat` counts the equal examples before this one.
double draw_by_content(uint64_t hash, int repeat, uint64_t seed);

// The units to test on, from a draw for each number that a unit may have.
// Whatever the draws, a label keeps most of its data for training, and one that drew
// less than its share is topped up to `most_topped_up` units.
std::set<int> choose_test_units(std::vector<UnitShares> units, const std::vector<double>& draws,
                                double test_share, int most_topped_up = 1);

}  // namespace motesmith
