#include <bit>
#include <numeric>

#include "graphs.h"
#include "rules/diagram.h"
#include "rules/translation.h"
#include "train/constraints/violations.h"
#include "windowed/constraints/decision.h"

// Diagrams, the semantic loss and decoding, against going through every answer.
namespace motesmith {
namespace {

// Bit i of an answer is output ci. `high` is whether the one channel is above 0.
struct Formula {
  std::string text;
  std::function<bool(unsigned answer, bool high)> holds;
};

std::string outputs_joined(int count) {
  std::string text = "join(c0";
  for (int i = 1; i < count; ++i) text += ", c" + std::to_string(i);
  return text + ")";
}

Formula random_formula(int outputs, int depth, Random& random) {
  const int form = depth == 0 ? 0 : random.below(8), number = random.below(outputs);
  if (form == 0)
    return {"c" + std::to_string(number), [=](unsigned y, bool) { return (y >> number & 1) != 0; }};
  if (form == 1) return {"(x > 0)", [](unsigned, bool high) { return high; }};
  if (form == 2)
    return {"(count(" + outputs_joined(outputs) + ") <= " + std::to_string(number) + ")",
            [=](unsigned y, bool) { return std::popcount(y) <= number; }};
  const Formula a = random_formula(outputs, depth - 1, random),
                b = random_formula(outputs, depth - 1, random);
  if (form == 3) return {"(not " + a.text + ")", [=](unsigned y, bool high) { return !a.holds(y, high); }};
  const std::array words{" and ", " or ", " implies ", " or "};
  return {"(" + a.text + words[form - 4] + b.text + ")", [=](unsigned y, bool high) {
            return form == 4 ? a.holds(y, high) && b.holds(y, high)
                             : a.holds(y, high) != (form == 6) || b.holds(y, high);
          }};
}

rules::RuleGraphs reasoning_of(const std::string& rule, int outputs, bool are_exclusive,
                               const Value& window) {
  rules::Vocabulary words{.channels = {"x"}, .window = window, .are_exclusive = are_exclusive};
  for (int i = 0; i < outputs; ++i) words.outputs.push_back("c" + std::to_string(i));
  rules::Translation translation(rules::parse({"r.rules", "rule = " + rule}), words);
  translation.require_condition("rule");
  rules::RuleGraphs reasoning = translation.reasoning({"rule"});
  reasoning.follow.outputs = {reasoning.follow.outputs[0]->inputs[1]};
  return reasoning;
}

class Constrained {
 public:
  Constrained(Formula formula, int outputs, bool are_exclusive)
      : formula_(std::move(formula)),
        outputs_(outputs),
        are_exclusive_(are_exclusive),
        reasoning_(reasoning_of(formula_.text, outputs, are_exclusive, window_)) {}

  bool allows(unsigned answer, bool high) const {
    return (!are_exclusive_ || std::has_single_bit(answer)) && formula_.holds(answer, high);
  }

  double chance(unsigned answer, const Floats& logits) const {
    double product = 1, all = 0;
    for (int i = 0; i < outputs_; ++i) {
      const double odds = std::exp(static_cast<double>(logits[i]));
      product *= ((answer >> i & 1) != 0 ? odds : 1) / (are_exclusive_ ? 1 : 1 + odds);
      all += odds;
    }
    return are_exclusive_ ? product / all : product;
  }

  // Of each answer, and 0 for one that is not allowed.
  std::vector<double> chances(const Floats& logits, bool high) const {
    std::vector<double> all(size_t{1} << outputs_);
    for (unsigned answer = 0; answer < all.size(); ++answer)
      all[answer] = allows(answer, high) ? chance(answer, logits) : 0;
    return all;
  }

  double mass(const Floats& logits, bool high) const {
    const std::vector<double> all = chances(logits, high);
    return std::reduce(all.begin(), all.end());
  }

  void check(uint64_t seed) const {
    SCOPED_TRACE(formula_.text);
    ASSERT_TRUE(rules::is_propositional(reasoning_.follow));
    const Floats logits = noise(outputs_, seed, 2);
    if (mass(logits, false) + mass(logits, true) == 0 && !reasoning_.signals) {
      EXPECT_THROW(diagram(), rules::Uncompilable);
      return;
    }
    for (const bool high : {false, true}) {
      if (mass(logits, high) == 0) continue;
      const Floats givens = reasoning_.signals
                                ? outputs_of({{window_}, {reasoning_.signals}}, {high ? 1.0F : -1.0F})
                                : Floats{0};
      check_loss(logits, high, givens);
      check_decoding(logits, high, givens);
    }
  }

  std::shared_ptr<const Diagram> diagram() const {
    return std::make_shared<const Diagram>(rules::diagram_of(reasoning_.follow, outputs_, are_exclusive_));
  }

 private:
  void check_loss(const Floats& logits, bool high, const Floats& givens) const {
    const Example example{.context = givens.data()};
    Floats slopes(outputs_);
    double loss = NAN;
    semantic_loss(diagram())(std::vector<ExampleOutput>{{example, logits, slopes}},
                             [&](const Example&, double amount) {
                               loss = amount;
                               return 1.0F;
                             });
    EXPECT_NEAR(loss, -std::log(mass(logits, high)), 1e-9);
    for (int i = 0; i < outputs_; ++i) {
      Floats above = logits, below = logits;
      above[i] += 0.01F;
      below[i] -= 0.01F;
      EXPECT_NEAR(slopes[i], std::log(mass(below, high) / mass(above, high)) / 0.02, 1e-3);
    }
  }

  void check_decoding(const Floats& logits, bool high, const Floats& givens) const {
    const Value x = ops::input("logits", floats({outputs_}));
    const Graph head = Decision{.diagram = diagram()}.decoded(
        {{x}, {are_exclusive_ ? ops::softmax(x) : ops::logistic(x)}}, reasoning_.signals);
    Interpreter host(compile(head));
    const std::array<const void*, 2> inputs{logits.data(), givens.data()};
    host.call(kRunEntry, std::span(inputs).first(head.inputs.size()));
    unsigned answer = 0;
    for (int i = 0; i < outputs_; ++i) answer |= static_cast<unsigned>(host.floats()[i] == 1) << i;
    const std::vector<double> all = chances(logits, high);
    EXPECT_EQ(answer, std::ranges::max_element(all) - all.begin());
  }

  Formula formula_;
  int outputs_;
  bool are_exclusive_;
  Value window_ = ops::input("window", floats({1, 1}));
  rules::RuleGraphs reasoning_;
};

TEST(Logic, RandomRulesGiveTheLossAndTheAnswerThatEnumerationDoes) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const int outputs = random.between(2, 7);
    const Formula formula = random_formula(outputs, 4, random);
    if (formula.text.find('c') != std::string::npos) Constrained(formula, outputs, seed % 3 == 0).check(seed);
  }
}

// Three by two places, with a diagonal and a separate triangle, so that a path may lie beside a loop.
constexpr std::array kFrom{0, 1, 3, 4, 0, 1, 2, 0, 6, 7, 8}, kTo{1, 2, 4, 5, 3, 4, 5, 4, 7, 8, 6};

bool walks(unsigned edges, int place, int goal, unsigned seen) {
  if (place == goal) return edges == 0;
  for (size_t edge = 0; edge < kFrom.size(); ++edge) {
    const int next = kFrom[edge] == place ? kTo[edge] : kTo[edge] == place ? kFrom[edge] : place;
    if ((edges >> edge & 1) != 0 && next != place && (seen >> next & 1) == 0 &&
        walks(edges ^ 1U << edge, next, goal, seen | 1U << place))
      return true;
  }
  return false;
}

const Formula& path_formula() {
  static const Formula kPath{
      "path(" + outputs_joined(11) +
          ", join(true, false, x > 0, false, false, x <= 0, false, false, false), "
          "join(0, 1, 3, 4, 0, 1, 2, 0, 6, 7, 8), join(1, 2, 4, 5, 3, 4, 5, 4, 7, 8, 6))",
      [](unsigned edges, bool high) { return walks(edges, 0, high ? 2 : 5, 0); }};
  return kPath;
}

TEST(Logic, APathIsOneWalkBetweenItsEnds) {
  for (uint64_t seed = 0; seed < 5; ++seed) Constrained(path_formula(), 11, false).check(seed);

  const Value window = ops::input("window", floats({1, 1}));
  const auto [signals, follow, no_fix] = reasoning_of(path_formula().text, 11, false, window);
  const Floats givens = outputs_of({{window}, {signals}}, {1});
  Interpreter host(compile(follow));
  for (unsigned edges = 0; edges < 2048; ++edges) {
    Floats outputs;
    for (int i = 0; i < 11; ++i) outputs.push_back(static_cast<float>(edges >> i & 1));
    host.call(kRunEntry, std::array<const void*, 2>{outputs.data(), givens.data()});
    ASSERT_EQ(host.floats()[0] == 1, path_formula().holds(edges, true)) << edges;
  }
}

TEST(Logic, TheLossIsExactWhereTheChanceIsFarTooSmallForADouble) {
  const Floats logits(100, -50);
  Floats slopes(100);
  const Example example{};
  semantic_loss(Constrained({"all(" + outputs_joined(100) + ")"}, 100, false).diagram())(
      std::vector<ExampleOutput>{{example, logits, slopes}}, [](const Example&, double amount) {
        EXPECT_NEAR(amount, 5000, 1e-6);
        return 1.0F;
      });
  EXPECT_THAT(slopes, testing::Each(testing::FloatNear(-1, 1e-6)));
}

std::string refusal_of(const std::string& rule, int outputs, bool are_exclusive) try {
  Constrained({rule}, outputs, are_exclusive).diagram();
  return "none";
} catch (const rules::Uncompilable& refusal) {
  return refusal.what();
}

TEST(Logic, RulesThatCannotHoldOrAreTooLargeAreRefused) {
  EXPECT_EQ(refusal_of("c0 and c1", 3, true), "no outputs can satisfy it");
  EXPECT_EQ(refusal_of("c0 and c1", 3, false), "none");
  EXPECT_EQ(refusal_of("c0 and (c0 implies c1) and not c1", 3, false), "no outputs can satisfy it");
  // No order of the variables suits pairs that are tied at random.
  Random random(0);
  std::string tangle = "true";
  for (int i = 0; i < 10; ++i) {
    tangle += " and all(join(true";
    for (int j = 0; j < 24; ++j)
      tangle += ", c" + std::to_string(random.below(120)) + " or c" + std::to_string(random.below(120));
    tangle += "))";
  }
  EXPECT_THAT(refusal_of(tangle, 120, false), testing::HasSubstr("more than 30000 nodes"));
  EXPECT_EQ(refusal_of("count(" + outputs_joined(200) + ") == 20", 200, false), "none");
}

}  // namespace
}  // namespace motesmith
