#pragma once

#include <set>

#include "data/options.h"
#include "data/split/units.h"

namespace motesmith {

// Each unit gets a pseudo-random draw from 0 to 1, and is test data if that is below the test share. A draw
// depends only on its unit, so adding data does not move other units between training and test.

// Numbered names get evenly spread draws, so that even a few takes give close to the requested share.
double draw_by_name(const std::vector<std::string>& parts, uint64_t seed);
// `repeat` is the number of equal examples before this one.
double draw_by_content(uint64_t hash, int repeat, uint64_t seed);

// Chooses the test units. `draws` is indexed by unit. Whatever the draws, each label keeps most of its data
// for training. A label that drew less than its share is topped up to at most `most_topped_up` units.
std::set<int> choose_test_units(std::vector<UnitShares> units, const std::vector<double>& draws,
                                double test_share, int most_topped_up = 1);

}  // namespace motesmith
