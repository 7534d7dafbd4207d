#pragma once

#include "data/dataset.h"
#include "data/tracking/tracking_data.h"
#include "study/differences.h"
#include "target/board.h"
#include "task/rules_table.h"

// What a study keeps of the things that it knows by a hash, so that it can say how they have changed.
namespace motesmith {

inline constexpr const char* kEventsFact = "the list of true events";

// It lists each recording or, where there are thousands, each label.
Facts details_of(const Dataset& data);
Facts details_of(const Board& board);
Facts details_of(const RuleSettings& rules);

// Enough of a hash to tell two apart in a message.
std::string short_digits(uint64_t hash);

}  // namespace motesmith
