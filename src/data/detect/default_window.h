#pragma once

#include <vector>

#include "data/dataset.h"
#include "data/options.h"

namespace motesmith {

constexpr int kShortestDefaultWindow = 4;
constexpr int kLongestWindow = 8192;
constexpr int kLongestMediaWindow = 512 * 512;  // samples of audio, or pixels

// The whole example, or the whole clip where the recordings are short and alike in length. Otherwise about
// two seconds (one of audio), or less if most of some label's rows are in shorter segments, or if there are
// too few rows to split.
int default_window_rows(const Dataset& data);

// Shortens a signal's default window where it would leave no RAM for a model, and says so.
void fit_default_window(Dataset& data, const DataOptions& options);

// The task's window lengths in rows, without repeats, or else the default.
std::vector<int> window_lengths(const DataOptions& options, const Dataset& data);

// A quarter of a second unless the task says otherwise, whatever the window.
int odometry_stride(const DataOptions& options, const Dataset& data, int shortest_window);

}  // namespace motesmith
