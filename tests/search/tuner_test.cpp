#include <gmock/gmock.h>

#include "base/error.h"
#include "search/strategies/symptoms.h"
#include "tests/search/problems.h"

namespace motesmith {
namespace {

using testing::HasSubstr;

const Space kNetworks{{{"model.units", IntegerRange{4, 256, true}},
                       {"model.hidden_layers", IntegerRange{1, 6}},
                       {"model.dropout", RealRange{0, 0.8}},
                       {"training.batch_size", Choices{{16, 32, 64}}},
                       {"training.learning_rate", RealRange{1e-5, 1, true}}}};
const Point kMiddling{{"model.units", 32},
                      {"model.hidden_layers", 3},
                      {"model.dropout", 0.2},
                      {"training.batch_size", 32},
                      {"training.learning_rate", 0.01}};
const std::vector<double> kHealthy{0.6, 0.35, 0.22, 0.15, 0.12, 0.1};

Proposal advised(Strategy& tuner) {
  for (int number = 50; number < 70; ++number) {
    Proposal proposal = tuner.ask(number, {}).value_or(Proposal{});
    if (proposal.reason.parent) return proposal;
  }
  return {};
}

Proposal advice_on(const Curves& curves, const Measures& usage = {}) {
  const auto tuner = make_strategy(kNetworks, {{"tuner"}});
  tuner->tell({.point = kMiddling, .score = 0.5, .usage = usage, .curves = curves});
  return advised(*tuner);
}

TEST(Tuner, TreatsEachProblemAsTheSurveysTableSays) {
  const struct {
    Curves curves;
    Measures usage;
    const char *parameter, *words;
    bool rises;
  } cases[] = {
      {{kHealthy, {0.45}, 0.99, 0.9}, {}, "model.dropout", "overfits, so this one has more dropout", true},
      {{kHealthy, {0.2}, 0.7, 0.7}, {}, "model.units", "underfits, so this one has more neurons", true},
      {{{0.1, 0.2, 0.3, 0.25, 0.4}}, {}, "training.learning_rate", "rising loss", false},
      {{{0.6, 0.3, 0.4, 0.2, 0.3, 0.1}}, {}, "training.batch_size", "fluctuating", true},
      {{{0.6, 0.55, 0.5, 0.45, 0.4}}, {}, "training.learning_rate", "too slowly", true},
      {{{0.9, 0.3, 0.299, 0.298, 0.297, 0.296, 0.295}},
       {},
       "training.learning_rate",
       "stops learning",
       false},
      {{}, {{"RAM", 1.5}}, "model.units", "RAM", false},
      {{kHealthy, {0.2}, 0.7, 0.7}, {{"flash", 1.5}}, "model.hidden_layers", "too large", false},
      {{}, {{"latency", 1.5}}, "model.hidden_layers", "too slow", false},
      {{}, {{"energy", 1.5}}, "model.hidden_layers", "energy", false},
      {{}, {{"price", 1.5}}, "model.hidden_layers", "over a limit", false}};
  for (const auto& [curves, usage, parameter, words, rises] : cases) {
    const Proposal proposal = advice_on(curves, usage);
    ASSERT_THAT(proposal.reason.text, testing::AllOf(HasSubstr(words), HasSubstr(parameter)));
    EXPECT_EQ(proposal.reason.actions.size(), 1) << proposal.reason.text;
    EXPECT_EQ(proposal.point.at(parameter) > kMiddling.at(parameter), rises) << words;
  }
  EXPECT_EQ(advice_on({kHealthy, {0.15}, 0.97, 0.95}).reason.text, "");
}

TEST(Tuner, TurnsFromAnActionThatDidNotHelpAndTrustsOneThatDid) {
  const Curves underfit{kHealthy, {0.2}, 0.7, 0.7};
  const auto after = [&](double score) {
    const auto tuner = make_strategy(kNetworks, {{"tuner"}});
    tuner->tell({.point = kMiddling, .score = 0.7, .curves = underfit});
    Proposal first = advised(*tuner);
    first.point["model.units"] = 40;
    tuner->tell(
        {.point = first.point, .score = score, .curves = underfit, .reason = first.reason, .number = 1});
    return advised(*tuner).reason.text;
  };
  EXPECT_THAT(after(0.6), HasSubstr("more dense layers"));
  EXPECT_THAT(after(0.8), testing::ContainsRegex("Trial 1 .*more neurons.*probability 0.6[23]"));
}

TEST(Tuner, NamesTheLineOfAMistakeInItsRules) {
  std::string many_chances;
  for (int i = 0; i < 13; ++i) many_chances += "0.5::a.\n";
  const std::pair<std::string, const char*> cases[] = {
      {"a.\nb :- a\nc.", "my.pl:2: \".\" is missing"},
      {"a.\r\n\r\nb :- above(eror, 1).", "my.pl:3: above(eror, 1) is not known"},
      {"% note\n1.5::a.", "my.pl:2: 1.5 is not a chance"},
      {"", "no rule gives an action"},
      {"a(X).", "X would be a variable"},
      {"a :- b.\nb :- \\+ a.", "depends on itself"},
      {"says(a, \"b).\n", "does not end on its line"},
      {"action(grow, slow).", "grow has no effect"},
      {"action(grow).", "Write action(action, problem)"},
      {"0.5::raises(grow, units).", "plain fact"},
      {many_chances, "more than 12 uncertain"}};
  for (const auto& mistake : cases) {
    EXPECT_THAT(
        [&] {
          make_strategy(kNetworks, {{.name = "tuner", .rules = TextFile{"my.pl", mistake.first}}});
        },
        testing::ThrowsMessage<InputError>(HasSubstr(mistake.second)));
  }
}

TEST(Tuner, DamagedRulesAreReadOrRefusedButNeverCrash) {
  Random random(0);
  int refused = 0;
  for (int round = 0; round < 150; ++round) {
    TextFile rules = default_tuning_rules();
    rules.text.replace(random.below(rules.text.size()), random.below(12), random.below(2),
                       "(,.%\"-"[random.below(6)]);
    try {
      const auto tuner = make_strategy(kNetworks, {{.name = "tuner", .rules = rules}});
      tuner->tell({.point = kMiddling, .usage = {{"flash", 2}}});
      EXPECT_TRUE(tuner->ask(1, {}));
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(20), testing::Lt(140)));
}

}  // namespace
}  // namespace motesmith
