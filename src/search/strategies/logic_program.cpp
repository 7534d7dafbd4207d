#include "search/strategies/logic_program.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace motesmith {
namespace {

// Each uncertain clause may double the cost of inference.
constexpr size_t kMostChances = 12;

bool is_uncertain(const Clause& clause) { return clause.chance > 0 && clause.chance < 1; }

}  // namespace

// A partial assignment of the uncertain clauses, and the truths that follow from it.
struct LogicProgram::World {
  const Facts& facts;
  std::map<size_t, bool> decided;
  std::map<std::string, bool> truths;
  std::optional<size_t> undecided;  // This is the first undecided clause that a proof needed.
};

LogicProgram::LogicProgram(std::vector<Clause> clauses, const Facts& facts) : clauses_(std::move(clauses)) {
  std::vector<std::string> heads;
  for (size_t i = 0; i < clauses_.size(); ++i) {
    if (by_head_.count(clauses_[i].head.text()) == 0) heads.push_back(clauses_[i].head.text());
    by_head_.emplace(clauses_[i].head.text(), i);
  }
  // Maps each atom to the uncertain clauses that it depends on. An atom that is still being visited has no
  // value, which reveals a cycle.
  std::map<std::string, std::optional<std::set<size_t>>> known;
  const std::function<std::set<size_t>(const Atom&, const Clause&)> chances_of = [&](const Atom& atom,
                                                                                     const Clause& user) {
    const std::string text = atom.text();
    const auto [first, end] = by_head_.equal_range(text);
    if (first == end && !facts(atom))
      throw InputError(user.place, text + " is not known", suggest(text, heads));
    const auto [entry, is_new] = known.try_emplace(text);
    if (!is_new && !entry->second)
      throw InputError(user.place, text + " depends on itself", "Break the cycle.");
    if (!is_new) return *entry->second;
    std::set<size_t> chances;
    for (auto proof = first; proof != end; ++proof) {
      const Clause& clause = clauses_[proof->second];
      if (is_uncertain(clause)) chances.insert(proof->second);
      for (const Clause::Literal& literal : clause.body) chances.merge(chances_of(literal.atom, clause));
    }
    if (chances.size() > kMostChances) {
      throw InputError(user.place,
                       fmt::format("{} depends on more than {} uncertain clauses", text, kMostChances),
                       "Make some of them certain.");
    }
    return entry->second.emplace(chances);
  };
  for (const Clause& clause : clauses_) chances_of(clause.head, clause);
}

double LogicProgram::probability(const Atom& atom, const Facts& facts) const {
  World world{facts};
  return probability_in(atom, world);
}

// Branches only on the clauses that a proof comes to need.
double LogicProgram::probability_in(const Atom& atom, World& world) const {
  world.truths.clear();
  world.undecided.reset();
  const bool is_true = holds(atom, world);
  if (!world.undecided) return is_true ? 1 : 0;
  const size_t clause = *world.undecided;
  double sum = 0;
  for (const bool outcome : {true, false}) {
    world.decided[clause] = outcome;
    sum += (outcome ? clauses_[clause].chance : 1 - clauses_[clause].chance) * probability_in(atom, world);
  }
  world.decided.erase(clause);
  return sum;
}

bool LogicProgram::holds(const Atom& atom, World& world) const {
  const std::string text = atom.text();
  if (world.truths.contains(text)) return world.truths.at(text);
  const auto [first, end] = by_head_.equal_range(text);
  if (first == end) return world.facts(atom).value_or(false);
  const auto proves = [&](const auto& entry) {
    const Clause& clause = clauses_[entry.second];
    const auto is_met = [&](const Clause::Literal& literal) {
      return holds(literal.atom, world) != literal.is_negated;
    };
    if (!std::ranges::all_of(clause.body, is_met)) return false;
    if (!is_uncertain(clause)) return clause.chance == 1;
    if (world.decided.contains(entry.second)) return world.decided.at(entry.second);
    if (!world.undecided) world.undecided = entry.second;
    return false;
  };
  const bool is_proved = std::any_of(first, end, proves);
  return world.truths[text] = is_proved;
}

}  // namespace motesmith
