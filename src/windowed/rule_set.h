#pragma once

#include "models/settings.h"
#include "rules/translation.h"
#include "task/task.h"
#include "windowed/front_ends/feature_library.h"

namespace motesmith {

// A task's rules and functions. Their params are searched in one of two ways. Those that a feature or a layer
// reads belong to a trial's point. The others cost no training to try, so each trial tunes them to its
// network.
class RuleSet {
 public:
  // `vocabulary` lacks the window, the period and the functions, which each translation adds.
  RuleSet(rules::Script script, rules::Vocabulary vocabulary, std::vector<FunctionSettings> functions);

  const rules::Script& script() const { return script_; }

  std::vector<std::string> outputs() const { return script_.names_of(rules::Statement::Kind::output); }

  // The settings that belong to a trial's point, with "model.layer" if the script has layers.
  std::vector<Setting> settings() const;
  // The params that each trial tunes. `script` is this set's, perhaps with its holes filled.
  std::vector<Parameter> tuned_parameters(const rules::Script& script) const;
  Point default_values(const rules::Script& script) const;

  // Params that `values` lacks get their defaults. `script` may have more definitions than this set's.
  rules::Translation translated(const rules::Script& script, Point values, const Value& window,
                                double period_s) const;

 private:
  std::vector<Parameter> parameters(const rules::Script& script, bool of_network) const;

  rules::Script script_;
  rules::Vocabulary vocabulary_;
  std::vector<FunctionSettings> functions_;
};

// The model's input with these as further channels.
Value with_features(const Value& features, const std::vector<rules::Term>& more);

// Names each value of a front end's output as a rule would write it, where that is possible.
std::vector<std::string> feature_names(const Value& features, const std::vector<std::string>& channels);

}  // namespace motesmith
