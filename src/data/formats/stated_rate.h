#pragma once

#include <string_view>

namespace motesmith {

// Returns the sample rate that the first `lines` of a text state, as in "Sample rate: 50 Hz" or "at 30 Hz".
// Returns 0 unless they state exactly one.
double rate_in_titles(std::string_view text, int lines);

}  // namespace motesmith
