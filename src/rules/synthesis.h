#pragma once

#include <string>

#include "rules/true_intervals.h"

namespace motesmith::rules {

// Times in a synthesised rule are at most this many results.
inline constexpr int kLongestSynthesised = 400;
// Each name and operator in a rule costs this much F1. Among a hundred events, it takes two more hits to pay
// for one.
inline constexpr double kPriceOfLength = 0.01;

struct Condition {
  std::string name;
  Intervals intervals;
};

struct SynthesisJob {
  std::vector<Condition> conditions;
  Intervals recorded;
  std::vector<TrueEvent> events;
  double period_s;
  int depth;
  std::string prefix;  // The names of the rule's params start with this.
};

struct Synthesised {
  std::string params, rule;  // `params` has a line for each time in the rule, and `rule` is its expression.
  std::vector<std::string> conditions;
  int length = 0;
  double f1 = 0;
};

// Enumerates rules over the conditions, depth by depth, and returns the best few. This is TinyNS's
// GenerateProgramTree. Of rules that behave alike on the recordings, only the shortest is kept. Each depth
// extends the most promising trees so far by one operator and one condition.
std::vector<Synthesised> synthesise(const SynthesisJob& job);

}  // namespace motesmith::rules
