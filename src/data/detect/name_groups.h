#pragma once

#include "data/dataset.h"

namespace motesmith {

// These functions return each recording's group from its path, or nothing if the paths show no groups. A
// recording that is not named like the others is a group of its own.

// Takes the part after a word such as "subject" or "user", or before Speech Commands' "_nohash".
std::vector<std::string> people_in_names(const Dataset& data);
// Takes any part that several recordings share, and that is neither the label nor the take's number. In
// walk/anna_3.csv, that is "anna".
std::vector<std::string> shared_parts_of_names(const Dataset& data);

}  // namespace motesmith
