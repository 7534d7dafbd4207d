#pragma once

#include "base/random.h"
#include "compile/interpreter.h"
#include "rules/translation.h"

// For the tests of rules: three classes, two channels, and a result every half second.
namespace motesmith::rules {

inline constexpr double kPeriodS = 0.5;

inline Vocabulary small_vocabulary() {
  return {{"a", "b", "sit down"}, true, {"x", "y"}, ops::input("window", floats({8, 2})), {}, kPeriodS};
}

inline Translation translated(const std::string& text) {
  return {parse({"r.rules", text}), small_vocabulary()};
}

struct Moment {
  std::vector<float> probabilities, window;
};

// Classes last for a while, and probabilities are eighths, so that ties happen.
inline std::vector<Moment> random_moments(int count, Random& random) {
  std::vector<Moment> moments(count);
  int likeliest = 0;
  for (Moment& moment : moments) {
    if (random.uniform() < 0.3) likeliest = random.below(3);
    for (int i = 0; i < 3; ++i)
      moment.probabilities.push_back(static_cast<float>(random.below(4) + (i == likeliest ? 3 : 0)) / 8);
    for (int i = 0; i < 16; ++i) moment.window.push_back(static_cast<float>(random.between(-8, 8)) / 4);
  }
  return moments;
}

// The output called "out" at each moment, by the device's kernels.
inline std::vector<float> compiled_values(const std::string& text, const std::vector<Moment>& moments) {
  const Translation rules = translated(text);
  const auto [signals, follow, no_fix] = rules.reasoning({"out"});
  const Value& window = rules.vocabulary().window;
  Interpreter front(compile(Graph{{window}, {signals ? signals : window}})), host(compile(follow));
  std::vector<float> values;
  for (const Moment& moment : moments) {
    front.call(kRunEntry, moment.window.data());
    const std::array<const void*, 2> inputs{moment.probabilities.data(), front.floats().data()};
    host.call(kRunEntry, std::span(inputs).first(follow.inputs.size()));
    values.push_back(host.floats().back());
  }
  return values;
}

}  // namespace motesmith::rules
