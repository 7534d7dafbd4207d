#include "windowed/portfolio.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/assets.h"
#include "base/text.h"

namespace motesmith {
namespace {

// Dividing by the whole time would put every quick and poor start first.
constexpr double kTimeExponent = 0.5;
// A start counts for a little even where a better one is known, since it may join an ensemble.
constexpr double kScoreTemperature = 0.03;

struct PastSet {
  std::vector<int> shape;
  // These have a value for each start.
  std::vector<double> scores, seconds;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PastSet, shape, scores, seconds)

struct Portfolio {
  std::vector<std::string> settings;  // Their values make up a start's name.
  std::vector<std::string> starts;
  std::vector<PastSet> sets;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Portfolio, settings, starts, sets)

std::string start_name(const Portfolio& portfolio, const Point& start) {
  std::vector<std::string> values;
  for (const std::string& setting : portfolio.settings) {
    if (start.contains(setting)) values.push_back(to_string(start.at(setting)));
  }
  return join(values, " ");
}

// A set of just this shape is very likely the same data, and is left out so that a benchmark stays fair.
double likeness(const PastSet& set, DataShape shape) {
  const std::vector own{shape.windows, shape.rows, shape.channels, shape.classes};
  double distance = 0;
  for (size_t i = 0; i < own.size(); ++i) distance += std::pow(std::log(1.0 * own[i] / set.shape.at(i)), 2);
  return own == set.shape ? 0 : 1 / (2 + distance);
}

}  // namespace

std::vector<Point> in_portfolio_order(const std::vector<Point>& starts, DataShape shape, size_t fixed) {
  static const auto kPortfolio =
      nlohmann::json::parse(assets().at("src/windowed/portfolio.json")).get<Portfolio>();
  const std::vector<PastSet>& sets = kPortfolio.sets;
  const auto column_of = [](const Point& start) -> size_t {
    return std::ranges::find(kPortfolio.starts, start_name(kPortfolio, start)) - kPortfolio.starts.begin();
  };
  // A set's value is a soft maximum of the scores of the starts that are chosen so far.
  std::vector<double> totals(sets.size(), std::exp(-0.3 / kScoreTemperature));
  const auto part = [&](size_t set, size_t column) {
    return std::exp((sets[set].scores[column] - std::ranges::max(sets[set].scores)) / kScoreTemperature);
  };
  std::vector<bool> is_chosen(kPortfolio.starts.size());
  const auto gain_of = [&](const Point& start) {
    const size_t column = column_of(start);
    if (column == is_chosen.size() || is_chosen[column]) return -1.0;
    double gain = 0, seconds = 1e-9;
    for (size_t set = 0; set < sets.size(); ++set) {
      gain += likeness(sets[set], shape) * std::log1p(part(set, column) / totals[set]);
      seconds += likeness(sets[set], shape) * sets[set].seconds[column];
    }
    return gain / std::pow(seconds, kTimeExponent);
  };
  std::vector<Point> ordered = starts;
  for (auto next = ordered.begin(); next != ordered.end(); ++next) {
    const auto best = next < ordered.begin() + static_cast<ptrdiff_t>(fixed)
                          ? next
                          : std::ranges::max_element(next, ordered.end(), {}, gain_of);
    std::rotate(next, best, best + 1);
    const size_t column = column_of(*next);
    if (column == is_chosen.size()) continue;
    is_chosen[column] = true;
    for (size_t set = 0; set < sets.size(); ++set) totals[set] += part(set, column);
  }
  return ordered;
}

}  // namespace motesmith
