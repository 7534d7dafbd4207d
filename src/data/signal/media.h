#pragma once

#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/options.h"
#include "data/signal/series.h"

namespace motesmith {

// These steps depend on whether a recording is audio, an image or a table, but not on its file format.

// The first series gives `data` its medium and channels. Each later one must have the same, and also the same
// rate if it is audio, or size if it is an image. Grey images among colour ones are converted to colour.
void match_medium(Dataset& data, Series& series, const DataOptions& options);

// Returns true if the label changes too often for the rows to be a signal.
bool looks_like_table(const Dataset& data);

// Gives each example a segment.
void divide_into_examples(Dataset& data);

// Pads each whole audio clip with silence to the longest window that it half fills, and warns once. Any clip
// but a scrap is padded to the shortest window.
void pad_clips(Dataset& data, const std::vector<int>& window_rows);

}  // namespace motesmith
