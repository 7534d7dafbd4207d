#pragma once

#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/options.h"
#include "data/signal/series.h"

namespace motesmith {

// What follows from a recording's being audio, an image or a table, whichever reader it came from.

// The first series gives `data` its medium and channels. A later one must agree with them, and with the
// first's rate if it is audio and its size if it is an image. Grey images among colour ones are widened.
void match_medium(Dataset& data, Series& series, const DataOptions& options);

// Whether the labelled rows come in runs too short to be a signal's.
bool looks_like_table(const Dataset& data);

// Gives each example a segment.
void divide_into_examples(Dataset& data);

// Whether a clip is near enough to a window's length to be filled up with silence.
bool can_pad(int clip_rows, int window_rows);

// Pads each whole audio clip to the longest window that it can be padded to, and warns once.
void pad_clips(Dataset& data, const std::vector<int>& window_rows);

}  // namespace motesmith
