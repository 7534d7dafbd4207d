#pragma once

#include <string>

#include "rules/true_intervals.h"

namespace motesmith::rules {

// Times in a synthesised rule are at most this many results.
inline constexpr int kLongestSynthesised = 400;
// Of F1, for each name and operator. Among a hundred events, it takes two more to pay for one.
inline constexpr double kPriceOfLength = 0.01;

struct Condition {
  std::string name;
  Intervals intervals;
};

struct SynthesisJob {
  std::vector<Condition> conditions;
  Intervals recorded;
  std::vector<TrueEvent> occasions;
  double period_s;
  int depth;
  std::string prefix;  // for the names of its params
};

struct Synthesised {
  std::string params, rule;  // a line for each time in it, and the expression
  std::vector<std::string> conditions;
  int length = 0;
  double f1 = 0;
};

// TinyNS's GenerateProgramTree: enumerates rules over the conditions, level by level, and gives the best few.
// Of rules that behave alike on the recordings, only the shortest goes on. Each level joins the most
// promising trees so far with one more operator and condition.
std::vector<Synthesised> synthesise(const SynthesisJob& job);

}  // namespace motesmith::rules
