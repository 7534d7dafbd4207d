#include "search/strategies/symptoms.h"

#include <algorithm>
#include <charconv>

#include "base/assets.h"
#include "base/text.h"

namespace motesmith {
namespace {

// Fewer epochs than this show no trend.
constexpr size_t kFewestCharted = 4;

// Measures curvature as the area between the curve and its chord, divided by the area under the chord. Both
// are taken above the last value, so that a loss with a floor still differs from one that falls in a straight
// line.
double curvature_of(const std::vector<double>& losses) {
  const auto steps = static_cast<double>(losses.size() - 1);
  const double fall = losses.front() - losses.back();
  if (!(fall > 0)) return NAN;
  double area = 0;
  for (size_t i = 0; i < losses.size(); ++i)
    area += losses.front() - fall * static_cast<double>(i) / steps - losses[i];
  return area / (fall * steps / 2);
}

double rising_share(const std::vector<double>& losses) {
  double rises = 0;
  for (size_t i = 1; i < losses.size(); ++i) rises += losses[i] > losses[i - 1] ? 1 : 0;
  return rises / static_cast<double>(losses.size() - 1);
}

}  // namespace

Measures symptoms_of(const Observation& observation) {
  const auto& [training, validation, training_score, validation_score] = observation.curves;
  const auto last = [](const std::vector<double>& losses) { return losses.empty() ? NAN : losses.back(); };
  const bool has_trend = training.size() >= kFewestCharted;
  return {{"trial", observation.number},
          {"error", 1 - validation_score.value_or(NAN)},
          {"loss", last(validation)},
          {"score_gap", training_score.value_or(NAN) - validation_score.value_or(NAN)},
          {"loss_gap", last(validation) - last(training)},
          {"rising_share", has_trend ? rising_share(training) : NAN},
          {"bow", has_trend ? curvature_of(training) : NAN}};
}

LogicProgram::Facts facts_about(const Observation& observation) {
  return [symptoms = symptoms_of(observation),
          usage = observation.usage](const Atom& atom) -> std::optional<bool> {
    const std::vector<std::string>& arguments = atom.arguments;
    if (atom.name == "exceeds" && arguments.size() == 1) {
      return std::ranges::any_of(usage, [&](const auto& limit) {
        return limit.second > 1 &&
               (arguments[0] == "any" || lower_case(arguments[0]) == lower_case(limit.first));
      });
    }
    if ((atom.name != "above" && atom.name != "below") || arguments.size() != 2 ||
        !symptoms.contains(arguments[0]))
      return std::nullopt;
    double bound = 0;
    const char* end = arguments[1].data() + arguments[1].size();
    if (std::from_chars(arguments[1].data(), end, bound).ptr != end) return std::nullopt;
    return atom.name == "above" ? symptoms.at(arguments[0]) > bound : symptoms.at(arguments[0]) < bound;
  };
}

TextFile default_tuning_rules() {
  return {"tuner.pl", std::string(assets().at("src/search/strategies/tuner.pl"))};
}

}  // namespace motesmith
