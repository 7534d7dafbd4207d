#include <gmock/gmock.h>

#include "base/error.h"
#include "rules/params.h"
#include "rules/streams.h"

namespace motesmith::rules {
namespace {

using testing::HasSubstr;

std::string complaint(const std::string& text) try {
  translated(text);
  return "none";
} catch (const InputError& error) {
  return error.what();
}

std::string repeated(const std::string& text, int times) {
  return times == 0 ? "" : text + repeated(text, times - 1);
}

TEST(Language, ErrorsHaveTheirLineColumnAndCause) {
  for (const auto& [text, expected] : std::initializer_list<std::pair<std::string, std::string>>{
           {"output out = a and", "1:19: expected a value"},
           {"one = a and\ntwo = b", "2:1: expected a value"},
           {"# é\nout = \"é\" b", "2:11: expected an operator or the next rule"},
           {"out = a && b", "1:9: expected an operator or the next rule"},
           {"out = (a or b", "1:14: expected an operator or )"},
           {"out = \"sit down", "expected a closing quote"},
           {"out = a followed by b", "expected the rest of a time operator"},
           {"out = a for 10", "1:13: a time above zero is needed"},
           {"out = a for 2000h", "1:13: this time is too long"},
           {"out = a for (x * 1s)", "1:18: this is a time, where a number is needed"},
           {"out = x for 1s", "1:7: this is a number, where true or false is needed"},
           {"out = (a and b) + 1", "1:8: this is true or false, where a number is needed"},
           {"out = sit_down", "Did you mean \"sit down\"?"},
           {"out = mean(a)", "1:12: mean needs a channel"},
           {"out = meen(x)", "Did you mean \"mean\"?"},
           {"out = a 2.5 times within 1s", "1:9: this is 2.5"},
           {"out = x[8]", "from 0 to 7"},
           {"one = two\ntwo = a", "1:7: two is used before it is defined"},
           {"a = b", "1:1: a is a class or a channel already"},
           {"output on = a\noutput ON = b", "2:8: ON is defined already"},
           {"output out = join(a, b)", "this has 2 values, where one is needed"},
           {"feature mine = x smoothed 1s", "a feature must come from the window"},
           {"param p = 3 in 4..5", "1:11: this is outside the param's range"},
           {"param p in 1s..5", "mix times and numbers"},
           {"out = 1e13", "out of range"},
           {"layer f(v) { return f(v) }\nout = f(x)", "call each other more than 8 deep"},
           {"layer f(v) { weight w = 1 return w * v }\nout = f(x)",
            "1:21: only a layer in the network is trained"},
           {"out = fuzzy_not(a)", "1:7: fuzzy_not works only inside the network"},
           {"out = " + repeated("(", 33) + "a" + repeated(")", 33), "nested more than 32 deep"},
           {"out = a" + repeated(" or b", 1001), "more than 1000 operations"},
           {"out = magnitude(a" + repeated(",a", 8000) + ")", "more than 8000 names and numbers"},
           {"out = " + repeated("not ", 1001) + "a", "more than 1000 operations"},
           {"layer f(v) { return v" + repeated(" + v", 600) + " }\nout = f(f(x))",
            "with their layers written out"},
           {std::string(70'000, ' '), "longer than 64 KiB"}}) {
    EXPECT_THAT(complaint(text), HasSubstr(expected)) << text.substr(0, 80);
  }
  EXPECT_EQ(complaint("out = " + repeated("(", 32) + "a" + repeated(")", 32)), "none");
  EXPECT_THAT(complaint("out = a or\n\tnothing"), HasSubstr("\n   nothing\n   ^\n"));
}

TEST(Language, TextAsEditorsSaveItMeansTheSame) {
  Random random(3);
  const std::vector<Moment> moments = random_moments(50, random);
  const std::vector<float> expected = compiled_values("held = a for 1s\noutput out = held or b", moments);
  for (const char* text : {"\xEF\xBB\xBFheld = a for 1s\r\noutput out = held or b\r\n",
                           "held = a for 1s # why\routput out = held or b # no end",
                           "held=a\n  for 1000 ms\n\n\toutput\tout =\n held\n or (b)",
                           "output = a for 1.0s output out = output or b"}) {
    EXPECT_EQ(compiled_values(text, moments), expected) << text;
  }
}

TEST(Language, ParamsAreSearchedAndWrittenBack) {
  const Script script = parse({"r",
                               "param n in 2..4 # count\nparam t = 1min in 10s..2min\nparam k in "
                               "-1..1.5\nfeature f = mean(x) * k\noutput out = a n times within t"});
  const std::vector<Parameter> parameters = parameters_of(script);
  EXPECT_EQ(std::get<IntegerRange>(parameters[0].domain).high, 4);
  EXPECT_EQ(std::get<RealRange>(parameters[1].domain).high, 120);
  EXPECT_EQ(values_of(script), (Point{{"rules.n", int64_t{3}}, {"rules.t", 60.0}, {"rules.k", 0.25}}));
  EXPECT_THAT(
      with_values(script, {{"rules.n", int64_t{2}}, {"rules.t", 119.999}, {"rules.k", -1.0}}).source.text,
      testing::StartsWith(
          "param n = 2 in 2..4 # count\nparam t = 120s in 10s..2min\nparam k = -1.0 in -1..1.5\n"));
  EXPECT_THAT(read_by_network(script), testing::UnorderedElementsAre("k", "mean", "x"));
}

// libFuzzer does this at length: see tests/rules/fuzz.
TEST(Language, MutatedRulesAreTranslatedOrRefused) {
  const std::string seed =
      "param t = 2s in 1s..4s layer f(v, n) { w = v * n return sum(w) } q = f(x, 2) > median(y) feature g = "
      "x[1] - y "
      "output out = if \"sit down\" 2 times within t then a smoothed t else -1 output o = q followed by b "
      "for t within t without a";
  int accepted = 0;
  Random random(4);
  for (int round = 0; round < 3000; ++round) {
    std::string text = seed;
    for (int edit = random.between(1, 2); edit > 0; --edit) {
      const std::string piece = random.below(4) == 0
                                    ? std::string(1, static_cast<char>(random.next()))
                                    : seed.substr(random.below(seed.size()), random.below(6));
      text.replace(random.below(text.size()), random.below(4), piece);
    }
    try {
      const Translation rules = translated(text);
      compile(rules.reasoning(rules.script().names_of(Statement::Kind::output)).follow);
      ++accepted;
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), testing::ContainsRegex("^r.rules:[0-9]+:[0-9]+: ")) << text;
    }
  }
  EXPECT_GT(accepted, 50);
}

}  // namespace
}  // namespace motesmith::rules
