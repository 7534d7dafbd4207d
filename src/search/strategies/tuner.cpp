#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "search/strategies/bayes.h"
#include "search/strategies/symptoms.h"

namespace motesmith {
namespace {

// A rule's prior counts as this many trials of it.
constexpr double kPriorTrials = 3;
constexpr int kVariants = 96;
constexpr double kLeastShift = 0.02, kMostShift = 0.35;
// This share of proposals ignores the rules, so that the other parameters are searched too.
constexpr double kRuleFreeShare = 0.25;

// An action that is taken for a problem, and the parameters that it changes.
struct TuningAction {
  Atom action;
  double chance;
  std::map<std::string, const Atom*> effects;
};

bool is_action(const Atom& atom) { return atom.name == "action"; }
bool is_effect(const Atom& atom) {
  return atom.name == "raises" || atom.name == "lowers" || atom.name == "sets";
}

void check_shape(const Clause& clause, const std::vector<Clause>& all) {
  const Atom& head = clause.head;
  const size_t count = head.arguments.size();
  const char* shape = is_action(head) && count != 2       ? "action(action, problem)"
                      : head.name == "says" && count != 2 ? "says(name, \"words\")"
                      : head.name == "sets" && count != 3 ? "sets(action, parameter, value)"
                      : is_effect(head) && count < 2      ? "raises(action, parameter, ...)"
                                                          : nullptr;
  if (shape)
    throw InputError(clause.place, head.text() + " has other arguments", fmt::format("Write {}.", shape));
  if (is_effect(head) && (!clause.body.empty() || clause.chance < 1))
    throw InputError(clause.place, "an effect is a plain fact",
                     "Put its condition and its chance on the action.");
  const auto is_its_effect = [&](const Clause& other) {
    return is_effect(other.head) && !other.head.arguments.empty() &&
           other.head.arguments[0] == head.arguments[0];
  };
  if (is_action(head) && std::ranges::none_of(all, is_its_effect))
    throw InputError(clause.place, head.arguments[0] + " has no effect",
                     "Give it one with raises, lowers or sets.");
}

// This is Symbolic DNN-Tuner (Fraccaroli et al., 2021), with added rules for the hardware's limits. The rules
// diagnose a trial and say which way some parameters must move. Bayesian optimisation then chooses among the
// points that obey them.
class Tuner : public Bayes {
 public:
  Tuner(Space space, const StrategyOptions& options)
      : Bayes(std::move(space), options),
        rules_(parse_clauses(options.settings.rules.value_or(default_tuning_rules())), facts_about({})),
        priors_(rules_.clauses()) {
    for (const Clause& clause : priors_) check_shape(clause, priors_);
    if (std::ranges::none_of(priors_, is_action, &Clause::head))
      throw InputError(options.settings.rules->name, "no rule gives an action",
                       "Start from a search's tuner.pl.");
  }

 private:
  struct Record {
    double tried = 0, helped = 0;
  };

  void learn(const Observation& observation) override {
    Bayes::learn(observation);
    const auto parent = std::ranges::find(history(), observation.reason.parent, &Observation::number);
    if (parent == history().end()) return;
    const bool helped = parent->worst_usage() > 1
                            ? observation.worst_usage() < parent->worst_usage()
                            : observation.is_feasible() && observation.score >= parent->score;
    for (const std::string& action : observation.reason.actions) {
      Record& record = records_[action];
      record.tried += 1;
      record.helped += helped ? 1 : 0;
      for (size_t i = 0; i < priors_.size(); ++i) {
        const double prior = priors_[i].chance;
        if (prior > 0 && prior < 1 && priors_[i].head.text() == action)
          rules_.set_chance(i, (kPriorTrials * prior + record.helped) / (kPriorTrials + record.tried));
      }
    }
  }

  std::optional<Proposal> propose(std::span<const Point> pending, Random& random) override {
    if (!history().empty() && random.uniform() >= kRuleFreeShare) {
      if (std::optional<Proposal> proposal = treat(trial_to_diagnose(), pending, random)) return proposal;
    }
    return Bayes::propose(pending, random);
  }

  // Returns the trial to diagnose, which is the latest if it is over a limit, and otherwise the best.
  const Observation& trial_to_diagnose() const {
    if (history().back().worst_usage() > 1) return history().back();
    return *std::ranges::max_element(history(), {}, [](const Observation& observation) {
      return std::pair(observation.is_feasible() ? observation.score : std::nullopt, observation.number);
    });
  }

  std::optional<Proposal> treat(const Observation& parent, std::span<const Point> pending, Random& random) {
    const std::vector<TuningAction> treatments = choose_actions(parent);
    if (treatments.empty()) return std::nullopt;
    std::vector<Point> variants;
    for (int i = 0; i < kVariants; ++i) {
      Point requested = i % 2 == 0 ? parent.point : sampler().mutate(parent.point, random);
      for (const TuningAction& tuning_action : treatments) {
        auto effect = tuning_action.effects.begin();
        std::advance(effect, random.below(tuning_action.effects.size()));
        const auto& [name, how] = *effect;
        requested[name] = changed(parent.point, name, *how, random.uniform(kLeastShift, kMostShift));
      }
      requested = sampler().complete(std::move(requested), random);
      const auto is_treated = [&](const TuningAction& t) {
        return !changes(t, parent.point, requested).empty();
      };
      if (std::ranges::all_of(treatments, is_treated)) variants.push_back(std::move(requested));
    }
    const std::optional<Point> point = best_of(variants, pending, random);
    if (!point) return std::nullopt;
    Reason reason{parent.number};
    std::vector<std::string> sentences;
    for (const TuningAction& tuning_action : treatments) {
      reason.actions.push_back(tuning_action.action.text());
      sentences.push_back(fmt::format(
          "Trial {} {}, so this one {} ({}; probability {:.2f}).", parent.number,
          words_for(tuning_action.action.arguments[1]), words_for(tuning_action.action.arguments[0]),
          join(changes(tuning_action, parent.point, *point)), tuning_action.chance));
    }
    reason.text = join(sentences, " ");
    return Proposal{*point, reason};
  }

  // The more probable actions come first, and no two actions change the same parameter.
  std::vector<TuningAction> choose_actions(const Observation& parent) const {
    const LogicProgram::Facts facts = facts_about(parent);
    std::vector<TuningAction> offered, taken;
    for (const Clause& clause : priors_) {
      const double chance = is_action(clause.head) ? rules_.probability(clause.head, facts) : 0;
      if (chance > 0)
        offered.push_back({clause.head, chance, effects_of(clause.head.arguments[0], parent.point)});
    }
    std::ranges::stable_sort(offered, std::greater(), &TuningAction::chance);
    std::set<std::string> treated, changed_names;
    for (TuningAction& tuning_action : offered) {
      std::erase_if(tuning_action.effects,
                    [&](const auto& effect) { return changed_names.contains(effect.first); });
      if (tuning_action.effects.empty()) continue;
      if (tuning_action.chance < 1 && !treated.insert(tuning_action.action.arguments[1]).second) continue;
      for (const auto& [name, how] : tuning_action.effects) changed_names.insert(name);
      taken.push_back(std::move(tuning_action));
    }
    return taken;
  }

  // Returns only the effects that can still move the point.
  std::map<std::string, const Atom*> effects_of(const std::string& action, const Point& point) const {
    std::map<std::string, const Atom*> effects;
    for (const Clause& clause : priors_) {
      const Atom& how = clause.head;
      if (!is_effect(how) || how.arguments[0] != action) continue;
      const auto targets =
          std::span(how.arguments).subspan(1, how.name == "sets" ? 1 : how.arguments.size() - 1);
      for (const auto& entry : point) {
        const auto is_it = [&](const std::string& target) {
          return ("." + entry.first).ends_with("." + target);
        };
        if (std::ranges::any_of(targets, is_it) &&
            changed(point, entry.first, how, kMostShift) != entry.second)
          effects[entry.first] = &how;
      }
    }
    return effects;
  }

  ParamValue changed(const Point& point, const std::string& name, const Atom& how, double shift) const {
    const Axis& axis = sampler().axis(name);
    if (how.name != "sets") return axis.moved(point.at(name), how.name == "raises" ? shift : -shift);
    const std::string& word = how.arguments[2];
    char* end = nullptr;
    const double number = std::strtod(word.c_str(), &end);
    const ParamValue requested = word == "true" || word == "false" ? ParamValue(word == "true")
                                 : *end == '\0'                    ? ParamValue(number)
                                                                   : ParamValue(word);
    return axis.nearest(requested).value_or(point.at(name));
  }

  // Describes the changes that follow the action, such as "model.units 32 to 48".
  std::vector<std::string> changes(const TuningAction& tuning_action, const Point& before,
                                   const Point& after) const {
    std::vector<std::string> made;
    for (const auto& [name, how] : tuning_action.effects) {
      if (!after.contains(name)) continue;
      const Axis& axis = sampler().axis(name);
      const double rise = axis.position(after.at(name)) - axis.position(before.at(name));
      const bool obeys = how->name == "sets" ? after.at(name) == changed(before, name, *how, 0)
                                             : (how->name == "raises" ? rise > 0 : rise < 0);
      if (obeys)
        made.push_back(
            fmt::format("{} {} to {}", name, to_string(before.at(name)), to_string(after.at(name))));
    }
    return made;
  }

  std::string words_for(const std::string& name) const {
    for (const Clause& clause : priors_) {
      if (clause.head.name == "says" && clause.head.arguments[0] == name) return clause.head.arguments[1];
    }
    return "has " + name;
  }

  LogicProgram rules_;
  std::vector<Clause> priors_;  // These are the clauses as they were read.
  std::map<std::string, Record> records_;
};

}  // namespace

extern const StrategyKind kTuner{"tuner", make_as<Tuner>};

}  // namespace motesmith
