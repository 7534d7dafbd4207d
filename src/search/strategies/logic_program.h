#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace motesmith {

struct Atom {
  std::string name;
  std::vector<std::string> arguments;  // An argument is a word, a number, or text without its quotes.

  // Returns text such as "action(more_neurons, underfitting)".
  std::string text() const;
};

// A clause is written `chance::head :- body.`
struct Clause {
  struct Literal {
    Atom atom;
    bool is_negated = false;
  };

  double chance = 1;
  Atom head;
  std::vector<Literal> body;
  std::string place;  // It names the clause in messages.
};

// Parses the ground subset of ProbLog's syntax. Throws an InputError at the line of a mistake.
std::vector<Clause> parse_clauses(const TextFile& file);

// A set of clauses with ProbLog's semantics. Each clause holds independently with its own probability, and an
// atom is true if a clause that holds proves it.
class LogicProgram {
 public:
  // Gives the truth of a built-in atom, which no clause defines. It gives nothing for any other atom.
  using Facts = std::function<std::optional<bool>(const Atom&)>;

  // Throws an InputError for an unknown atom, a cycle, or an atom that depends on too many uncertain clauses.
  LogicProgram(std::vector<Clause> clauses, const Facts& facts);

  // The probability is exact, not sampled.
  double probability(const Atom& atom, const Facts& facts) const;

  const std::vector<Clause>& clauses() const { return clauses_; }
  // Only an uncertain clause's chance may change.
  void set_chance(size_t clause, double chance) { clauses_.at(clause).chance = chance; }

 private:
  struct World;
  bool holds(const Atom& atom, World& world) const;
  double probability_in(const Atom& atom, World& world) const;

  std::vector<Clause> clauses_;
  std::multimap<std::string, size_t> by_head_;
};

}  // namespace motesmith
