#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/windows.h"

namespace motesmith {

// How much of each label one unit holds, as a share of that label's total.
struct UnitShares {
  int unit = 0;
  std::map<int, double> shares;
};

// Adds up rows or windows by unit and label, for the test split and the folds to balance.
class LabelShares {
 public:
  explicit LabelShares(size_t labels) : totals_(labels) {}
  void add(int unit, int label, double amount);
  std::vector<UnitShares> by_unit() const;

 private:
  std::map<int, std::map<int, double>> amounts_;
  std::vector<double> totals_;
};

// The labels that got smaller units.
struct DividedLabels {
  std::vector<std::string> by_take, in_blocks;
};

// A label whose data on one side is all one unit cannot have any of it held out. This gives it a unit for
// each take or, if it has only one, for each block of time. A block holds a window of `window_rows`.
DividedLabels divide_scarce_labels(Dataset& data, int window_rows, Split split);

// For each block of time on the training side, where its middle lies among its label's, from 0 to 1.
std::map<int, double> block_positions(const Dataset& data);

}  // namespace motesmith
