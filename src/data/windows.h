#pragma once

#include <span>
#include <vector>

#include "data/dataset.h"
#include "data/options.h"

namespace motesmith {

struct WindowShape {
  int length = 0;  // The length and the stride are in rows.
  int stride = 0;
};

// Returns the task's window shapes, with defaults for what it leaves out. Throws an InputError unless each
// can be trained on, which takes two labels, a training window for every label, and a test window. An anomaly
// task needs training windows only for the normal label, and a regression has one label.
std::vector<WindowShape> window_shapes(const DataOptions& options, const Dataset& data);

// A window refers into the data set, so that overlapping windows are not copied.
struct Window {
  int segment = 0;
  int offset = 0;  // It counts rows from the segment's start.
};

enum class Split { train, test };

std::vector<Window> cut_windows(std::span<const Segment> segments, WindowShape shape, Split split);
inline std::vector<Window> cut_windows(const Dataset& data, WindowShape shape, Split split) {
  return cut_windows(data.segments, shape, split);
}

// Gives each training window the fold in [0, count) that validates on it. A unit stays in one fold, and the
// folds are as alike in size and labels as the units allow. There are fewer folds than requested if there are
// fewer units, but never fewer than two.
struct Folds {
  int count = 0;
  std::vector<int> of_window;
};
Folds assign_folds(const Dataset& data, const std::vector<Window>& windows, int folds, uint64_t seed);

}  // namespace motesmith
