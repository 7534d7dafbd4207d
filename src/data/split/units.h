#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/windows.h"

namespace motesmith {

// The share of each label's data that one unit holds.
struct UnitShares {
  int unit = 0;
  std::map<int, double> shares;
};

// Adds up rows or windows by unit and label, so that the test split and the folds can be balanced.
class LabelShares {
 public:
  explicit LabelShares(size_t labels) : totals_(labels) {}
  void add(int unit, int label, double amount);
  std::vector<UnitShares> by_unit() const;

 private:
  std::map<int, std::map<int, double>> amounts_;
  std::vector<double> totals_;
};

// The labels that were divided into smaller units.
struct DividedLabels {
  std::vector<std::string> by_take, in_blocks;
};

// If a label's data in one split is a single unit, none of it can be held out. This divides it into a unit
// for each take or, if there is only one take, for each block of time. A block holds a window of
// `window_rows`.
DividedLabels divide_scarce_labels(Dataset& data, int window_rows, Split split);

// Returns the middle of each training block of time, as a position from 0 to 1 among the blocks of its label.
std::map<int, double> block_positions(const Dataset& data);

}  // namespace motesmith
