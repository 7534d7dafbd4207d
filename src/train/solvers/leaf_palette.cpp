#include "train/solvers/leaf_palette.h"

#include <algorithm>
#include <cmath>

namespace motesmith {
namespace {

float cost_of_row(const LeafTarget& ideal, const std::vector<int8_t>& row) {
  float cost = 0;
  for (size_t o = 0; o < row.size(); ++o) {
    const float error = ideal.values[o] - static_cast<float>(row[o]);
    cost += ideal.costs[o] * error * error;
  }
  return cost;
}

}  // namespace

std::vector<int8_t> LeafTarget::rounded() const {
  std::vector<int8_t> row(values.size());
  for (size_t o = 0; o < row.size(); ++o)
    row[o] = static_cast<int8_t>(std::lround(std::clamp(values[o], -127.0F, 127.0F)));
  return row;
}

void LeafPalette::serve(std::span<const LeafTarget> ideals, int most_rows) {
  // A regret is what a leaf would gain from a row of its own.
  std::vector<float> own_costs, regrets(ideals.size(), INFINITY);
  own_costs.reserve(ideals.size());
  for (const LeafTarget& ideal : ideals) own_costs.push_back(cost_of_row(ideal, ideal.rounded()));
  const auto offer = [&](const std::vector<int8_t>& row) {
    for (size_t i = 0; i < ideals.size(); ++i) {
      const float regret = cost_of_row(ideals[i], row) - own_costs[i];
      if (regret >= regrets[i]) continue;
      regrets[i] = regret;
      ideals[i].leaf->values = row;
    }
  };
  for (const auto& row : rows_) offer(row);
  while (std::ssize(rows_) < most_rows) {
    const auto worst = std::ranges::max_element(regrets);
    if (*worst <= 0) break;
    offer(rows_.emplace_back(ideals[worst - regrets.begin()].rounded()));
  }
}

}  // namespace motesmith
