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
  std::vector<std::string> arguments;  // words, numbers, and texts without their quotes

  // "action(more_neurons, underfitting)".
  std::string text() const;
};

// `chance::head :- body.`
struct Clause {
  struct Literal {
    Atom atom;
    bool is_negated = false;
  };

  double chance = 1;
  Atom head;
  std::vector<Literal> body;
  std::string place;  // for errors
};

// The ground subset of ProbLog's syntax. Throws an InputError at the line of a mistake.
std::vector<Clause> parse_clauses(const TextFile& file);

// Clauses under ProbLog's semantics: each holds or not by its own chance, and an atom is true where a clause
// that holds proves it.
class LogicProgram {
 public:
  // The truth of an atom that no clause defines, or nothing if it is not one of the built-in ones.
  using Facts = std::function<std::optional<bool>(const Atom&)>;

  // Throws an InputError for an unknown atom, a cycle, or an atom that depends on too many chances.
  LogicProgram(std::vector<Clause> clauses, const Facts& facts);

  // Exact.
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
