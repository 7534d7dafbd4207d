#pragma once

#include "data/dataset.h"

namespace motesmith {

// These give the group that each recording's path shows, or nothing if the paths show none. A recording that
// is not named like the others is a group of its own.

// After a word such as "subject" or "user", or before Speech Commands' "_nohash".
std::vector<std::string> people_in_names(const Dataset& data);
// Any part that several recordings share, and that is neither the label nor the take's number, as "anna" is
// in walk/anna_3.csv.
std::vector<std::string> shared_parts_of_names(const Dataset& data);

}  // namespace motesmith
