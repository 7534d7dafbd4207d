#pragma once

#include "base/toml_table.h"

namespace motesmith {

struct Task;

inline constexpr const char *kAuc = "auc", *kFprAtRecall = "fpr_at_recall",
                            *kUnlabelledKnown = "unlabelled_known", *kAttackedAccuracy = "attacked_accuracy",
                            *kAgreement = "agreement";

struct RuleConstraint {
  std::string name, place;
  std::string file, text;
  int first_line = 1;
  std::optional<double> allowed;
  bool decodes = false;

  std::string measure() const { return name + "_violations"; }
};

struct AucConstraint {
  std::string place;
  std::vector<std::string> labels;
  std::optional<double> recall;
};

enum class UnknownBy { softmax, energy, woods };

struct AttackConstraint {
  std::string place;
  double bound = 0;  // in standard deviations of each channel
  int steps = 0;     // 0 for FGSM
  std::optional<double> allowed;
};

// A task's [[constraint]] tables. How each is trained for can be searched, so that is among the task's
// overrides, as "constraint.NAME.method" and the like. Those that are not rules have the names "auc",
// "unknown" and "attack".
struct ConstraintSettings {
  std::vector<RuleConstraint> rules;
  std::optional<AucConstraint> auc;
  std::optional<UnknownBy> unknown;
  std::optional<AttackConstraint> attack;

  // The measures that validation adds for them, which aims may name.
  std::vector<std::string> measures() const;
};

void parse_constraints(const TomlTable& top, Task& task);

// Whether the task lets a trial train for the constraint.
bool is_trained_for(const Task& task, const std::string& name);

}  // namespace motesmith
