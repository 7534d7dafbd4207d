#include "windowed/validation.h"

#include <algorithm>
#include <cmath>

#include "base/json.h"

namespace motesmith {
namespace {

// The soft score has this weight on few windows, and about 70% of it on this many.
constexpr double kMostSoftWeight = 0.7, kManyWindows = 1000;
// At a perfect score, the soft score on changed windows adds with this weight. A few windows are often all
// right by chance, so on this many it has half.
constexpr double kShiftedWeight = 0.05, kFewWindows = 200;
// Those changes are only a guess at the field's, and an average depends less on the guess. So each further
// member counts as this much more of that soft score.
constexpr double kMemberSteadiness = 0.02;
// Smaller differences are rounded away, so that the cheaper of two equally good programs wins.
constexpr double kLeastDifference = 0.001;

}  // namespace

Bytes Validation::saved() const {
  const nlohmann::json parts{to_bytes(outcomes.outputs), to_bytes(outcomes.truths.labels),
                             to_bytes(outcomes.truths.values), to_bytes(shifted), to_bytes(fold_sizes)};
  return to_bytes(nlohmann::json::to_cbor(parts));
}

Validation Validation::loaded(const Bytes& bytes) try {
  const auto parts = nlohmann::json::from_cbor(from_bytes<uint8_t>(bytes)).get<std::array<Bytes, 5>>();
  return {{from_bytes<float>(parts[0]), {from_bytes<int>(parts[1]), from_bytes<float>(parts[2])}},
          from_bytes<float>(parts[3]),
          from_bytes<int>(parts[4])};
} catch (const nlohmann::json::exception& error) {
  refuse_damaged_record("study.db", error);
}

std::optional<double> ranking_score(const OutputHead& head, const Validation& validation,
                                    const std::string& metric) {
  const Outcomes& outcomes = validation.outcomes;
  const std::optional<double> soft = head.soft_score(outcomes, metric);
  if (!soft) return std::nullopt;
  const double score = head.score(outcomes, metric);
  const auto windows = static_cast<double>(outcomes.count());
  double change = kMostSoftWeight / std::sqrt(1 + windows / kManyWindows) * (*soft - score);
  // The best single program is partly the luckiest, by about a standard error. An average keeps less of that
  // luck.
  change += std::sqrt(std::max(*soft * (1 - *soft), 0.0) / windows) * (1 - 1.0 / validation.members);
  if (!validation.shifted.empty()) {
    const double saturation = std::max((score - kSaturatedScore) / (1 - kSaturatedScore), 0.0);
    change += kShiftedWeight * saturation * windows / (windows + kFewWindows) *
              (head.soft_score({validation.shifted, outcomes.truths}, metric).value_or(0) +
               kMemberSteadiness * (validation.members - 1));
  }
  return score + kLeastDifference * std::round(change / kLeastDifference);
}

}  // namespace motesmith
