#include "data/split/draw.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/hash.h"
#include "base/random.h"
#include "data/text/name_words.h"

namespace motesmith {
namespace {

// Multiples of the golden ratio spread more evenly over 0 to 1 than those of any other number.
constexpr double kGoldenStep = std::numbers::phi - 1;
// With seed 0, the number 2 draws nearly 0. So three takes give one test take and ten give two, whether they
// count from 0 or from 1.
constexpr double kDrawOfZero = 0.01 - 2 * kGoldenStep;
constexpr size_t kMostCountingDigits = 9;

double wrapped(double draw, uint64_t seed) {
  draw += static_cast<double>(seed % 1'000'003) * std::numbers::sqrt2;
  return draw - std::floor(draw);
}

// These words do not distinguish one recording from another.
bool is_counting_word(const std::string& word) {
  static const std::set<std::string> words{"sample", "clip", "rec", "run", "rep", "img", "image", "s", "p"};
  return words.contains(word) || is_person_word(word) || is_source_word(word);
}

}  // namespace

double draw_by_name(const std::vector<std::string>& parts, uint64_t seed) {
  double draw = kDrawOfZero;
  bool has_count = false;
  std::string rest;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    if (!has_count && is_number_part(*part) && part->size() <= kMostCountingDigits) {
      draw += std::stod(*part) * kGoldenStep;
      has_count = true;
    } else if (!is_counting_word(*part)) {
      rest += *part + " ";
    }
  }
  return wrapped(rest.empty() ? draw : draw + Random(hash_text(rest)).uniform(), seed);
}

double draw_by_content(uint64_t hash, int repeat, uint64_t seed) {
  return wrapped(Random(hash).uniform() + repeat * kGoldenStep, seed);
}

std::set<int> choose_test_units(std::vector<UnitShares> units, const std::vector<double>& draws,
                                double test_share, int most_topped_up) {
  struct Left {
    double share = 0;
    int units = 0;
    int tested = 0;
  };
  std::map<int, Left> left;
  for (const UnitShares& unit : units) {
    for (const auto& [label, share] : unit.shares) left[label] = {1, left[label].units + 1};
  }
  std::ranges::stable_sort(units, {}, [&](const UnitShares& unit) { return draws[unit.unit]; });
  std::set<int> chosen;
  const auto take_if = [&](const UnitShares& unit, double least_share, int fewest_units) {
    const auto leaves_enough = [&](const auto& entry) {
      const Left& own = left[entry.first];
      return own.share - entry.second > least_share && own.units > fewest_units;
    };
    if (!std::ranges::all_of(unit.shares, leaves_enough) || !chosen.insert(unit.unit).second) return;
    for (const auto& [label, share] : unit.shares)
      left[label] = {left[label].share - share, left[label].units - 1, left[label].tested + 1};
  };
  // Each label keeps two units for training, since validation needs them.
  const double least_share = (1 - test_share) / 2;
  for (const UnitShares& unit : units) {
    if (draws[unit.unit] < test_share) take_if(unit, least_share, 2);
  }
  const auto lacks_tests = [&](const auto& entry) {
    const Left& own = left[entry.first];
    return own.tested <
           std::clamp(static_cast<int>(test_share * (own.units + own.tested)), 1, most_topped_up);
  };
  for (const auto& [share, fewest_units] : {std::pair(least_share, 2), {least_share, 1}, {0.0, 1}}) {
    for (const UnitShares& unit : units) {
      if (std::ranges::any_of(unit.shares, lacks_tests)) take_if(unit, share, fewest_units);
    }
  }
  return chosen;
}

}  // namespace motesmith
