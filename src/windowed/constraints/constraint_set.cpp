#include "windowed/constraints/constraint_set.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "models/backbone.h"
#include "problem/overrides.h"
#include "rules/diagram.h"
#include "rules/params.h"
#include "task/domain.h"
#include "windowed/differentiable.h"

namespace motesmith {
namespace {

Choices method_names() { return words({"penalty", "lagrange", "augmented", "none"}); }

std::string setting_of(const std::string& constraint, const char* key) {
  return fmt::format("constraint.{}.{}", constraint, key);
}

bool keeps_state(const Graph& graph) {
  return std::ranges::any_of(schedule(graph),
                             [](const Value& node) { return node->op->role == Role::variable; });
}

}  // namespace

ConstraintSet::ConstraintSet(const Task& task, const Dataset& data, const HeadTraits& head,
                             const RuleSet& rule_set, const Value& window, double period_s)
    : task_(task),
      head_(head),
      rule_set_(rule_set),
      has_margin_(task.constraints.rules.size()),
      diagrams_(has_margin_.size()) {
  const ConstraintSettings& all = task.constraints;
  if (!all.rules.empty()) {
    const ConstraintGraphs first = conditions(window, period_s);
    for (size_t i = 0; i < all.rules.size(); ++i) {
      const RuleConstraint& rule = all.rules[i];
      const Graph truth{first.truths.inputs, {first.truths.outputs[i]}};
      const bool is_timed = keeps_state(truth),
                 is_logic = head.gives_probabilities && rules::is_propositional(truth);
      if (is_timed && data.streams.empty())
        throw InputError(rule.place, rule.name + " looks back in time, and the examples are unrelated",
                         "Remove its time operators.");
      if (is_timed && is_trained_for(task, rule.name))
        throw InputError(rule.place,
                         rule.name + " looks back in time, and training sees one window at a time",
                         fmt::format("Set method = \"none\". objective.aims can still weigh or limit {}.",
                                     rule.measure()));
      if (rule.decodes && !is_logic)
        throw InputError(rule.place, rule.name + " is not plain logic, so it cannot be decoded",
                         "Use classes as truths, and not as numbers, with no time operators.");
      if (is_trained_for(task, rule.name)) trained_.push_back(rule.name);
      has_margin_[i] = !is_logic && is_trained_for(task, rule.name);
    }
    compile_rules(conditions(window, period_s),
                  static_cast<int>((data.targets.empty() ? data.labels : data.targets).size()));
  }
  for (const auto& [name, is_set] : {std::pair("auc", all.auc.has_value()),
                                     {"unknown", all.unknown == UnknownBy::woods},
                                     {"attack", all.attack.has_value()}}) {
    if (is_set && is_trained_for(task, name)) trained_.emplace_back(name);
  }
  set_threshold(data);
  for (const std::string& param : rule_set.script().names_of(rules::Statement::Kind::param)) {
    if (lower_case(param) == "threshold") decision_.param = "model_threshold";
  }
  if (all.attack && !rule_set.script().names_of(rules::Statement::Kind::feature).empty())
    throw InputError(all.attack->place,
                     "the rules' features have no gradient, so an attack would pass them over",
                     "Remove them, or this constraint.");
}

void ConstraintSet::compile_rules(const ConstraintGraphs& first, int classes) {
  const auto compiled = [&](const std::vector<Value>& truths, const std::string& name,
                            const std::string& place) {
    try {
      return std::make_shared<const Diagram>(
          rules::diagram_of({first.truths.inputs, truths}, classes, head_.picks_one_class));
    } catch (const rules::Uncompilable& refusal) {
      throw InputError(place, fmt::format("for \"{}\", {}", name, refusal.what()), refusal.remedy);
    }
  };
  std::vector<Value> decoded;
  std::vector<std::string> names;
  for (size_t i = 0; i < diagrams_.size(); ++i) {
    const RuleConstraint& rule = task_.constraints.rules[i];
    if (has_margin_[i] || !(rule.decodes || is_trained_for(task_, rule.name))) continue;
    diagrams_[i] = compiled({first.truths.outputs[i]}, rule.name, rule.place);
    if (!rule.decodes) continue;
    decoded.push_back(first.truths.outputs[i]);
    names.push_back(rule.name);
    decision_.diagram =
        decoded.size() == 1 ? diagrams_[i] : compiled(decoded, join(names, " with "), rule.place);
  }
}

void ConstraintSet::set_threshold(const Dataset& data) {
  using Threshold = Decision::Threshold;
  const ConstraintSettings& all = task_.constraints;
  if (task_.threshold_share) {
    decision_.share = *task_.threshold_share;
    const bool is_by_softmax = all.unknown.value_or(UnknownBy::softmax) == UnknownBy::softmax;
    decision_.threshold = is_by_softmax ? Threshold::softmax : Threshold::energy;
    if (head_.is_one_class) decision_.threshold = Threshold::anomaly;
  }
  for (const std::string& label : all.auc ? all.auc->labels : std::vector<std::string>()) {
    const auto found = std::ranges::find(data.labels, label);
    if (found == data.labels.end())
      throw InputError(all.auc->place, fmt::format("the data has no label \"{}\"", label),
                       suggest(label, data.labels));
    ranked_labels_.push_back(static_cast<int>(found - data.labels.begin()));
  }
  const bool has_recall = all.auc && all.auc->recall;
  if (std::ranges::count(
          std::array{has_recall, task_.threshold_share.has_value(), decision_.diagram != nullptr}, true) >
          1 ||
      (all.auc && decision_.diagram))
    throw InputError(
        all.auc ? all.auc->place : std::ranges::find(all.rules, true, &RuleConstraint::decodes)->place,
        "decoding, a recall and the answer \"unknown\" each decide the answer in their own way",
        "Keep one of them.");
  if (has_recall) decision_ = {Threshold::recall, 1 - *all.auc->recall, ranked_labels_[0]};
}

std::vector<Setting> ConstraintSet::settings() const {
  std::vector<Setting> all;
  for (const auto& [name, given] : task_.overrides) {
    const size_t first = name.find('.') + 1;
    const std::string owner = name.substr(first, name.rfind('.') - first);
    if (!name.starts_with("constraint.") || std::ranges::count(trained_, owner) > 0) continue;
    if (!name.ends_with(".method"))
      throw InputError(given.place, "with method = \"none\", this has no effect", "Remove it.");
    all.push_back(one_of(name, method_names()));
  }
  for (const std::string& name : trained_) {
    const bool is_auc = name == "auc", is_woods = name == "unknown";
    all.push_back({{setting_of(name, "method"), words({is_auc || is_woods ? "augmented" : "penalty"})},
                   method_names()});
    const double usual = is_auc ? 0.1 : name == "attack" ? 0.25 : 0.5;
    all.push_back(
        {{setting_of(name, "weight"), RealRange{usual / 8, usual * 8, true}}, RealRange{1e-6, 1e6}, usual});
    if (is_auc) all.push_back({{setting_of(name, "margin"), reals({0.5, 1, 2, 4})}, RealRange{0, 100}, 1.0});
    if (name == "attack") all.push_back(counted(setting_of(name, "training_steps"), {1, 2}, 1, 1, 100));
  }
  for (Setting& setting : all) setting = only_with(setting, "model.backbone", gradient_trained_backbones());
  return all;
}

void ConstraintSet::narrow(std::vector<Setting>& settings) const {
  const bool is_attacked = task_.constraints.attack.has_value();
  const std::string remedy = "Remove it, or remove that constraint.";
  if (is_attacked)
    keep_differentiable(settings, task_.overrides,
                        "has no gradient, so an attack would find it robust whether it is or not", remedy);
  for (Setting& setting : settings) {
    const std::string& name = setting.parameter.name;
    if (name == "model.backbone" && (!trained_.empty() || decision_.threshold == Decision::Threshold::energy))
      keep_only(setting, gradient_trained_backbones(), task_.overrides,
                trained_.empty() ? "gives no logits for the energy score"
                                 : "has no gradient, so it cannot be trained for a constraint",
                remedy);
    // With a threshold to make up for a class's rarity, weights would only add noise to the gradient.
    if (name == "training.class_weights" && decision_.threshold == Decision::Threshold::recall &&
        std::ranges::count(trained_, "auc") > 0)
      setting.parameter.domain = Choices{{false}};
  }
}

ConstraintGraphs ConstraintSet::conditions(const Value& window, double period_s) const {
  const std::vector<RuleConstraint>& all = task_.constraints.rules;
  if (all.empty()) return {};
  rules::Script script = rules::with_values(rule_set_.script(), rule_set_.default_values(rule_set_.script()));
  std::vector<std::string> names;
  for (const RuleConstraint& rule : all) {
    names.push_back(fmt::format("constraint_{}_", names.size()));
    script = rules::with_definition(script, names.back(), {rule.file, rule.text, rule.first_line});
  }
  rules::Translation translation = rule_set_.translated(script, {}, window, period_s);
  for (size_t i = 0; i < all.size(); ++i) {
    translation.require_condition(names[i]);
    if (has_margin_[i]) names.push_back(translation.define_margin(names[i]));
  }
  const auto [signals, follow, no_fix] = translation.reasoning(names);
  ConstraintGraphs made{window, signals, {follow.inputs}};
  const std::vector<Value>& parts = follow.outputs[0]->inputs;
  for (size_t i = 0, next = all.size(); i < all.size(); ++i) {
    made.truths.outputs.push_back(parts[1 + i]);
    made.margins.push_back(has_margin_[i] ? parts[1 + next++] : nullptr);
  }
  made.keep_state = keeps_state(made.truths);
  return made;
}

std::map<std::string, ConstraintTraining> ConstraintSet::constraint_terms(const Point& point) const {
  std::map<std::string, ConstraintTraining> all;
  for (const std::string& name : trained_) {
    const std::string method = setting_of(name, "method");
    if (!point.contains(method) || word_at(point, method) == "none") continue;
    ConstraintTraining& term = all[name] = {
        {named_at<Enforcement>(point, method, method_names()), real_at(point, setting_of(name, "weight"))}};
    if (name == "auc") term.margin = real_at(point, setting_of(name, "margin"));
    if (name == "attack") term.attack_steps = integer_at(point, setting_of(name, "training_steps"));
  }
  return all;
}

}  // namespace motesmith
