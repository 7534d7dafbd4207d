#include "windowed/constraints/constraint_notes.h"

#include <fmt/core.h>

#include "base/text.h"

namespace motesmith {

std::vector<ConstraintNote> constraint_notes(const Task& task) {
  const ConstraintSettings& all = task.constraints;
  const auto allowing = [](const std::optional<double>& amount) {
    return amount ? fmt::format(", allowing a mean of {:g} in training", *amount) : "";
  };
  std::vector<ConstraintNote> notes;
  notes.reserve(all.rules.size());
  for (const RuleConstraint& rule : all.rules) {
    notes.push_back({fmt::format("{}{}{}: {}", rule.name, rule.decodes ? ", decoded on the device" : "",
                                 allowing(rule.allowed), rule.text),
                     {rule.measure()}});
  }
  if (const auto& auc = all.auc) {
    notes.push_back({fmt::format("auc: {} above the other classes{}", join(auc->labels),
                                 auc->recall ? fmt::format(", at a recall of {:g}", *auc->recall) : ""),
                     {kAuc, "recall", "false_positive_rate", kFprAtRecall}});
  }
  if (all.unknown) {
    constexpr std::array kScores{"the largest probability", "the energy score",
                                 "the energy score, trained by WOODS"};
    notes.push_back({fmt::format("unknown: by {}", kScores[static_cast<int>(*all.unknown)]),
                     {"known_refused", "known_accuracy", kUnlabelledKnown, "unknown_recall", "unknown_fpr95",
                      "unknown_auc"}});
  }
  if (const auto& attack = all.attack) {
    notes.push_back({fmt::format("attack: {} within {:g} of each channel's deviation{}",
                                 attack->steps > 0 ? fmt::format("{}-step PGD", attack->steps) : "FGSM",
                                 attack->bound, allowing(attack->allowed)),
                     {kAttackedAccuracy, kAgreement}});
  }
  return notes;
}

}  // namespace motesmith
