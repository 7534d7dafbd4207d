#include "data/signal/missing.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace motesmith {
namespace {

constexpr double kLongestHoleRows = 5;

// Interpolates only within one example, and never across a break. If it `holds`, it repeats the last value.
void fill_holes(Series& series, size_t channel, double longest_rows, bool holds) {
  const auto value = [&](int row) -> float& {
    return series.samples[row * series.channels.size() + channel];
  };
  for (int row = 0, known = -1; row < series.row_count(); ++row) {
    const RowState state = series.rows[row];
    if (state.bad || state.follows_break || (series.example_rows > 0 && row % series.example_rows == 0))
      known = -1;
    if (state.bad || std::isnan(value(row))) continue;
    for (int hole = known + 1; known >= 0 && hole < row && row - known - 1 <= longest_rows; ++hole) {
      value(hole) = std::lerp(value(known), value(holds ? known : row),
                              static_cast<float>(hole - known) / static_cast<float>(row - known));
      ++series.filled_values;
    }
    known = row;
  }
}

}  // namespace

void fill_missing_values(Series& series, const DataOptions& options) {
  if (series.first_bad_row.empty()) return;
  const size_t width = series.channels.size();
  const double rate_hz = series.clock.rate_hz > 0 ? series.clock.rate_hz : options.rate_hz;
  const bool has_limit = options.max_gap_s > 0 && rate_hz > 0;
  for (size_t channel = 0; channel < width && options.fills_missing; ++channel)
    fill_holes(series, channel, has_limit ? options.max_gap_s * rate_hz - 0.99 : kLongestHoleRows,
               options.targets_are_inputs);
  // One bad row spoils its whole example.
  const size_t length = std::max(1, series.example_rows);
  for (size_t first = 0; first < series.rows.size(); first += length) {
    const std::span example(&series.rows[first], length);
    const std::span values(series.samples.data() + first * width, length * width);
    if (std::ranges::none_of(example, &RowState::bad) &&
        std::ranges::none_of(values, [](float value) { return std::isnan(value); }))
      continue;
    for (RowState& row : example) row.bad = true;
    std::ranges::fill(values, 0.0F);
  }
}

}  // namespace motesmith
