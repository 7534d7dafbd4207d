#include "task/constraint_table.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "task/domain.h"
#include "task/task.h"

namespace motesmith {
namespace {

using Keys = std::vector<std::string>;

constexpr size_t kMostConstraints = 32;
constexpr int kUsualAttackSteps = 10;

void add_searched(const TomlTable& table, const std::string& name, Task& task) {
  for (const char* key : {"method", "weight", "margin", "training_steps"}) {
    const std::string setting = fmt::format("constraint.{}.{}", name, key);
    if (const toml::node* node = table.find(key))
      task.overrides[setting] = {parse_domain(*node, setting), table.place(key)};
  }
}

std::string parse_rule(const TomlTable& table, Task& task) {
  std::vector<RuleConstraint>& rules = task.constraints.rules;
  std::string name =
      table.text("name").value_or(rules.empty() ? "rule" : fmt::format("rule{}", rules.size() + 1));
  if (!is_plain_name(name)) table.fail("name", "not a plain name", "Use letters, digits and underscores.");
  if (std::ranges::count(rules, name, &RuleConstraint::name) +
          std::ranges::count(Keys{"auc", "unknown", "attack"}, name) >
      0)
    table.fail("name", name + " is taken", "Give this constraint another name.");
  const std::string text = *table.text("rule");
  const toml::node& node = *table.find("rule");
  rules.push_back({name, table.place("rule"), *node.source().path, text, first_line_of(node),
                   table.positive("allow"), table.flag("decode").value_or(false)});
  if (rules.back().decodes && !task.kind->has_key("constraint.decode"))
    table.fail("decode", "only classes can be decoded", "Remove it.");
  return name;
}

std::string parse_auc(const TomlTable& table, Task& task) {
  const Keys labels = table.find("auc")->is_string() ? Keys{*table.text("auc")} : *table.texts("auc");
  const AucConstraint& auc =
      task.constraints.auc.emplace(AucConstraint{table.place("auc"), labels, table.positive("recall")});
  if (labels.empty()) table.fail("auc", "the list is empty", "Name the classes that must not be missed.");
  if (auc.recall > 1) table.fail("recall", "above 1", "Write a share, such as 0.98.");
  if (auc.recall && labels.size() > 1)
    table.fail("recall", "an operating point is of one class", "Name one in auc, or remove this.");
  return "auc";
}

std::string parse_unknown(const TomlTable& table, Task& task) {
  const std::string by = *table.one_of("unknown", {"softmax", "energy", "woods"});
  task.constraints.unknown = by == "woods"    ? UnknownBy::woods
                             : by == "energy" ? UnknownBy::energy
                                              : UnknownBy::softmax;
  if (by == "woods" && task.data.unlabelled.empty())
    table.fail("unknown", "WOODS learns from unlabelled recordings, and there are none",
               "Give their folder as data.unlabelled.");
  for (const char* key : {"method", "weight"}) {
    if (by != "woods" && table.find(key))
      table.fail(key, "only \"woods\" changes the training", "Remove it.");
  }
  return "unknown";
}

std::string parse_attack(const TomlTable& table, Task& task) {
  const bool is_pgd = table.one_of("attack", {"fgsm", "pgd"}) == "pgd";
  const std::optional<double> bound = table.positive("bound");
  if (!bound || *bound > 10)
    table.fail("bound", bound ? "above 10" : "missing",
               "Write how far each channel may be moved, as a share of its deviation, such as 0.1.");
  if (!is_pgd && table.find("steps"))
    table.fail("steps", "FGSM takes one step", "Remove it, or set attack = \"pgd\".");
  const auto steps =
      static_cast<int>(table.integer("steps", 1, 1000).value_or(is_pgd ? kUsualAttackSteps : 0));
  task.constraints.attack = {table.place("attack"), *bound, steps, table.positive("allow")};
  return "attack";
}

struct Subject {
  const char* key;
  Keys options;
  std::string (*parse)(const TomlTable& table, Task& task);
};

const std::vector<Subject>& subjects() {
  static const std::vector<Subject> kSubjects{
      {"rule", {"name", "allow", "decode"}, parse_rule},
      {"auc", {"recall", "margin"}, parse_auc},
      {"unknown", {}, parse_unknown},
      {"attack", {"bound", "steps", "training_steps", "allow"}, parse_attack}};
  return kSubjects;
}

}  // namespace

std::vector<std::string> ConstraintSettings::measures() const {
  std::vector<std::string> names;
  names.reserve(rules.size());
  for (const RuleConstraint& rule : rules) names.push_back(rule.measure());
  if (auc) names.emplace_back(kAuc);
  if (auc && auc->recall) names.emplace_back(kFprAtRecall);
  if (unknown == UnknownBy::woods) names.emplace_back(kUnlabelledKnown);
  if (attack) names.insert(names.end(), {kAttackedAccuracy, kAgreement});
  return names;
}

void parse_constraints(const TomlTable& top, Task& task) {
  const toml::node* list = top.find("constraint");
  if (!list) return;
  if (!list->is_array_of_tables())
    top.fail("constraint", "not a list of tables",
             "Start each with a line [[constraint]], in two pairs of brackets.");
  if (list->as_array()->size() > kMostConstraints)
    top.fail("constraint", "more than 32", "Join some rules with `and`.");
  Keys seen;
  for (const toml::node& node : *list->as_array()) {
    const auto subject = std::ranges::find_if(
        subjects(), [&](const Subject& some) { return node.as_table()->contains(some.key); });
    if (subject == subjects().end())
      throw InputError(place_of(node), "this constraint has no rule, auc, unknown or attack",
                       R"(Give it one, as in rule = "fall implies not walk".)");
    Keys keys = subject->options;
    keys.insert(keys.end(), {subject->key, "method", "weight"});
    const TomlTable table(*node.as_table(), "constraint", keys);
    const bool is_rule = subject == subjects().begin();
    if (!task.kind->has_key(std::string("constraint.") + subject->key))
      table.fail(subject->key, fmt::format("this is not for kind = \"{}\"", task.kind->name),
                 "Remove the constraint.");
    if (!is_rule && std::ranges::count(seen, subject->key) > 0)
      table.fail(subject->key, "a task has at most one of these", "Remove one.");
    add_searched(table, seen.emplace_back(subject->parse(table, task)), task);
  }
}

bool is_trained_for(const Task& task, const std::string& name) {
  const auto method = task.overrides.find(fmt::format("constraint.{}.method", name));
  if (method == task.overrides.end()) return true;
  const auto* choices = std::get_if<Choices>(&method->second.domain);
  return !choices || choices->values != std::vector<ParamValue>{std::string("none")};
}

}  // namespace motesmith
