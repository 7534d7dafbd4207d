// Random rules, compiled, against their definitions over the whole history.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "rules/streams.h"

namespace motesmith::rules {
namespace {

using History = std::vector<double>;

struct Meaning {
  std::string text;
  History values;
};

// Writes a rule and works out what it means, with no state: each moment looks back at all the earlier ones.
class Author {
 public:
  Author(const std::vector<Moment>& moments, Random& random) : moments_(moments), random_(random) {}

  Meaning truth(int depth) {
    if (depth == 0) return random_.below(3) == 0 ? comparison(0) : label();
    const Meaning a = truth(depth - 1), b = truth(random_.below(depth)), c = label();
    const History &x = a.values, &y = b.values;
    const int n = random_.between(1, 9), times = random_.between(1, 4);
    const std::string time = n % 2 == 0 ? fmt::format("{}s", n / 2) : fmt::format("{} ms", n * 500);
    switch (random_.below(13)) {
      case 0:
        return made(fmt::format("not {}", a.text), [&](int t) { return x[t] == 0; });
      case 1:
        return made(fmt::format("{} and {}", a.text, b.text), [&](int t) { return x[t] != 0 && y[t] != 0; });
      case 2:
        return made(fmt::format("{} or {}", a.text, b.text), [&](int t) { return x[t] != 0 || y[t] != 0; });
      case 3:
        return made(fmt::format("{} for {}", a.text, time),
                    [&](int t) { return count(x, t - n + 1, t) == n; });
      case 4:
        return made(fmt::format("{} in last {}", a.text, time),
                    [&](int t) { return count(x, t - n, t) > 0; });
      case 5:
        return made(fmt::format("{} debounced {}", a.text, time), [&](int t) { return frozen(x, t, n); });
      case 6:
        return made(fmt::format("{} followed by {} within {}", a.text, b.text, time),
                    [&](int t) { return y[t] != 0 && came_before(x, nullptr, beginning(y, t), n); });
      case 7:
        return made(fmt::format("{} followed by {} within {} without {}", a.text, b.text, time, c.text),
                    [&](int t) { return y[t] != 0 && came_before(x, &c.values, beginning(y, t), n); });
      case 8:
        return made(fmt::format("{} not preceded by {} within {}", a.text, b.text, time),
                    [&](int t) { return x[t] != 0 && !came_before(y, nullptr, beginning(x, t), n); });
      case 9:
        return made(fmt::format("{} {} times within {}", a.text, times, time),
                    [&](int t) { return intervals_begun(x, t - n, t) >= times; });
      case 10:
        return made(fmt::format("started({})", a.text), [&](int t) { return intervals_begun(x, t, t) == 1; });
      case 11:
        return made(fmt::format("ended({})", a.text),
                    [&](int t) { return t > 0 && x[t - 1] != 0 && x[t] == 0; });
      default:
        return comparison(depth);
    }
  }

  // Small multiples of powers of two, which floats hold exactly.
  Meaning number(int depth) {
    const int pick = random_.below(2);
    if (depth == 0) {
      switch (random_.below(5)) {
        case 0:
          return made(pick == 0 ? "a" : "b", [&](int t) { return moments_[t].probabilities[pick]; });
        case 1:
          return made(pick == 0 ? "x + 0 * a" : "y + 0 * a",
                      [&](int t) { return moments_[t].window[14 + pick]; });
        case 2:
          return made("mean(x - y)", [&](int t) { return over_window(t, std::plus(), 0) / 8; });
        case 3:
          return made("maximum(x - y)", [&](int t) {
            return over_window(
                t, [](double a, double b) { return std::max(a, b); }, -99);
          });
        default:
          return made(pick == 0 ? "0.25" : "-1", [&](int) { return pick == 0 ? 0.25 : -1; });
      }
    }
    const Meaning a = number(depth - 1), b = number(random_.below(depth)), c = truth(depth - 1);
    const History &x = a.values, &y = b.values;
    switch (random_.below(7)) {
      case 0:
        return made(fmt::format("{} + {} / 2", a.text, b.text), [&](int t) { return x[t] + y[t] / 2; });
      case 1:
        return made(fmt::format("1 - {} - {}", a.text, b.text), [&](int t) { return 1 - x[t] - y[t]; });
      case 2:
        return made(fmt::format("-{} * 2", a.text), [&](int t) { return -x[t] * 2; });
      case 3:
        return made(fmt::format("min({}, {})", a.text, b.text), [&](int t) { return std::min(x[t], y[t]); });
      case 4:
        return made(fmt::format("abs({})", a.text), [&](int t) { return std::abs(x[t]); });
      case 5:
        return made(fmt::format("previous({})", a.text), [&](int t) { return t > 0 ? x[t - 1] : 0; });
      default:
        return made(fmt::format("if {} then {} else {}", c.text, a.text, b.text),
                    [&](int t) { return c.values[t] != 0 ? x[t] : y[t]; });
    }
  }

 private:
  Meaning made(const std::string& text, const std::function<double(int)>& at) const {
    Meaning meaning{"(" + text + ")"};
    for (int t = 0; t < std::ssize(moments_); ++t) meaning.values.push_back(at(t));
    return meaning;
  }

  Meaning label() {
    const int index = random_.below(3);
    return made(std::array{"a", "b", "\"sit down\""}[index], [&](int t) {
      const std::vector<float>& all = moments_[t].probabilities;
      return std::ranges::max_element(all) - all.begin() == index;
    });
  }

  Meaning comparison(int depth) {
    const Meaning a = number(depth / 2), b = number(0);
    const int pick = random_.below(6);
    return made(fmt::format("{} {} {}", a.text, std::array{"<", "<=", "==", "!=", ">=", ">"}[pick], b.text),
                [&](int t) {
                  const double x = a.values[t], y = b.values[t];
                  return std::array{x<y, x <= y, x == y, x != y, x >= y, x> y}[pick];
                });
  }

  double over_window(int t, const std::function<double(double, double)>& fold, double value) const {
    for (size_t i = 0; i < 16; i += 2) value = fold(value, moments_[t].window[i] - moments_[t].window[i + 1]);
    return value;
  }

  static int count(const History& x, int first, int last) {
    return static_cast<int>(std::count(x.begin() + std::max(first, 0), x.begin() + std::max(last + 1, 0), 1));
  }
  static int beginning(const History& x, int t) { return t > 0 && x[t - 1] != 0 ? beginning(x, t - 1) : t; }
  static int intervals_begun(const History& x, int first, int last) {
    int begun = 0;
    for (int t = std::max(first, 0); t <= last; ++t) begun += x[t] != 0 && beginning(x, t) == t;
    return begun;
  }
  static bool came_before(const History& x, const History* breaker, int t, int n) {
    for (int then = std::max(t - n, 0); then < t; ++then) {
      if (x[then] != 0 && (!breaker || count(*breaker, then + 1, t) == 0)) return true;
    }
    return false;
  }
  // The value of the latest n that were all alike.
  static bool frozen(const History& x, int t, int n) {
    for (; t >= n - 1; --t) {
      if (const int trues = count(x, t - n + 1, t); trues == 0 || trues == n) return trues == n;
    }
    return false;
  }

  const std::vector<Moment>& moments_;
  Random& random_;
};

TEST(Rules, RandomOnesMeanWhatTheirDefinitionsSay) {
  int varied = 0;
  for (int seed = 0; seed < 400; ++seed) {
    Random random(seed);
    const std::vector<Moment> moments = random_moments(80, random);
    Author author(moments, random);
    const Meaning rule = seed % 4 == 0 ? author.number(2) : author.truth(1 + seed % 3);
    const std::string text = "output out = " + rule.text + (seed % 4 == 0 ? " + 0" : "");
    ASSERT_THAT(compiled_values(text, moments), testing::ElementsAreArray(rule.values)) << text;
    varied += std::ranges::count(rule.values, rule.values[0]) < 80;
  }
  EXPECT_GT(varied, 250);
}

TEST(Rules, SmoothingIsAnExponentialAverageFromTheFirstValue) {
  Random random(1);
  const std::vector<Moment> moments = random_moments(60, random);
  const std::vector<float> values = compiled_values("output out = a smoothed 3s", moments);
  const double kept = std::exp(-kPeriodS / 3);
  for (int t = 0; t < 60; ++t) {
    double expected = std::pow(kept, t) * moments[0].probabilities[0];
    for (int then = 1; then <= t; ++then)
      expected += (1 - kept) * std::pow(kept, t - then) * moments[then].probabilities[0];
    EXPECT_NEAR(values[t], expected, 1e-6);
  }
}

TEST(Rules, HoursTakeNoMoreMemoryThanSeconds) {
  const auto state_of = [](const std::string& time) {
    return compile(translated("output out = (a followed by b within " + time + ") 3 times within " + time)
                       .reasoning({"out"})
                       .follow)
        .variables();
  };
  EXPECT_EQ(state_of("1s"), state_of("1000h"));
  const std::vector<float> held = compiled_values(
      "output out = a for 10h", std::vector(72'001, Moment{{1, 0, 0}, std::vector<float>(16)}));
  EXPECT_EQ(std::ranges::find(held, 1) - held.begin(), 71'999);
}

TEST(Rules, OperatorsBindAsDocumented) {
  Random random(2);
  const std::vector<Moment> moments = random_moments(200, random);
  for (const auto& [plain, bracketed] : std::initializer_list<std::pair<std::string, std::string>>{
           {"not a for 1s", "not (a for 1s)"},
           {"a > 0.5 for 1s or b and x > 0", "((a > 0.5) for 1s) or (b and (x > 0))"},
           {"a smoothed 2s > 0.4", "(a smoothed 2s) > 0.4"},
           {"a followed by b for 1s within 3s and y < 1", "(a followed by (b for 1s) within 3s) and (y < 1)"},
           {"a for 1s 2 times within (2 * 5s)", "(a for 1s) 2 times within 10s"},
           {"1 + a * 2 - -b", "(1 + (a * 2)) + b"}}) {
    EXPECT_EQ(compiled_values("output out = " + plain, moments),
              compiled_values("output out = " + bracketed, moments))
        << plain;
  }
}

TEST(Rules, FunctionsGiveTheirValuesAndNeverANan) {
  std::vector<float> window;
  for (const float x : {3.0F, -1.0F, 4.0F, 1.0F, -5.0F, 9.0F, 2.0F, 7.0F})
    window.insert(window.end(), {x, 4});
  for (const auto& [rule, expected] : std::initializer_list<std::pair<std::string, double>>{
           {"sum(x)", 20},
           {"variance(x)", 17},
           {"minimum(x)", -5},
           {"median(x)", 2.5},
           {"peak_to_peak(x)", 14},
           {"mean(x > 2)", 0.5},
           {"magnitude(x, y)[0]", 5},
           {"maximum(abs(x - mean(x)))", 7.5},
           {"size(x) / y", 2},
           {"if any(x > 8) and not all(x > 0) then 3 else 4", 3},
           {"mean(join(a, b, 1))", 0.5},
           {"log(exp(y))", 4},
           {"sigmoid(0 * a) + relu(-y)", 0.5},
           {"y / (a - a)", 0},
           {"sqrt(-y)", 0},
           {"exp(100 * y) * exp(100 * y)", 1e12}}) {
    EXPECT_NEAR(compiled_values("output out = " + rule, {{{0.25F, 0.25F, 0.5F}, window}})[0], expected,
                1e-6 * std::abs(expected))
        << rule;
  }
}

}  // namespace
}  // namespace motesmith::rules
