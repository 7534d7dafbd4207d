#pragma once

#include <vector>

#include "data/dataset.h"
#include "data/options.h"

namespace motesmith {

constexpr int kShortestDefaultWindow = 4;
constexpr int kLongestWindow = 8192;
constexpr int kLongestMediaWindow = 512 * 512;  // It counts audio samples or pixels.

// Chooses the window length for a task that gives none. It is the whole example, or the whole clip if the
// recordings are short and of similar length. Otherwise it is about two seconds, or one of audio. It is
// shortened if a label has many shorter segments, or if there would be too few rows to split.
int default_window_rows(const Dataset& data);

// Shortens a signal's default window, with a warning, if it would leave no RAM for a model.
void fit_default_window(Dataset& data, const DataOptions& options);

// Returns the task's window lengths in rows, without repeats, or else the default length.
std::vector<int> window_lengths(const DataOptions& options, const Dataset& data);

// Returns the task's stride in rows. The default is a quarter of a second, whatever the window.
int odometry_stride(const DataOptions& options, const Dataset& data, int shortest_window);

}  // namespace motesmith
