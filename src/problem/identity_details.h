#pragma once

#include "data/dataset.h"
#include "data/tracking/tracking_data.h"
#include "study/differences.h"
#include "target/board.h"
#include "task/rules_table.h"

// What a study keeps of the things that it knows by a hash, so that it can say how they have changed.
namespace motesmith {

// Beyond some thousands of recordings, only of each label.
Facts details_of(const Dataset& data);
Facts details_of(const Footage& footage);
Facts details_of(const Board& board);
Facts details_of(const RuleSettings& rules);

}  // namespace motesmith
