#pragma once

#include <functional>
#include <span>

#include "study/records.h"

namespace motesmith {

// Indices into a list of windows, streams or sequences.
using Rows = std::vector<int>;
// Some measures over any rows of such a list. One that those rows leave undefined is NaN, or absent.
using Measurer = std::function<Measures(std::span<const int> rows)>;

Measures over_all(const Measurer& measure, size_t rows);

// The values that a measure can take, which decide how its interval is made.
enum class Range {
  share,      // from 0 to 1
  amount,     // from 0 up, as an error is
  below_one,  // one less an amount, as R² is
  rate,       // a count over some hours
  exact       // a fact about the test data, with no interval
};

struct Sampling {
  Range range = Range::share;
  // For a share, how far each row can move it. If this is empty, the rows count equally.
  std::vector<double> weights;
  double hours = 0;  // of a rate
};
// By measure. One that is not listed is a share of the rows.
using Samplings = std::map<std::string, Sampling>;

// Weights for a share of only the rows that count.
Sampling share_among(size_t rows, const std::function<bool(int)>& counts);
// For a comparison of the positive rows with the others, such as an AUC.
Sampling share_between(size_t rows, const std::function<bool(int)>& is_positive);
// For a share to which each row adds this many cases.
Sampling share_by_cases(std::vector<double> cases);

// Each measure that is defined over all the blocks, with a 95% interval for its value on new blocks. The
// blocks must be independent, and the rows within one need not be. docs/splits.md has the method.
std::map<std::string, Figure> figures_over(const std::vector<Rows>& blocks, const Measurer& measure,
                                           const Samplings& samplings = {});
// The same, with each row as a block of its own.
std::map<std::string, Figure> figures_over(size_t rows, const Measurer& measure, const Samplings& samplings);

}  // namespace motesmith
