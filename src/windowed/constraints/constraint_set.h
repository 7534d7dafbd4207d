#pragma once

#include "data/dataset.h"
#include "windowed/constraints/decision.h"
#include "windowed/heads/output_head.h"
#include "windowed/rule_set.h"

namespace motesmith {

// The rules of a task's constraints, as graphs for one length of window. Their inputs are the model's outputs
// and any signals.
struct ConstraintGraphs {
  Value window, signals;
  Graph truths;                // an output for each rule
  std::vector<Value> margins;  // null unless the rule is trained for by its margin
  bool keep_state = false;
};

// How a point trains for one constraint.
struct ConstraintTraining {
  EnforcementOptions enforcement;
  double margin = 0;
  int attack_steps = 0;
};

// A task's constraints, checked against its data. Throws an InputError at any that cannot be met or compiled.
class ConstraintSet {
 public:
  ConstraintSet(const Task& task, const Dataset& data, const HeadTraits& head, const RuleSet& rule_set,
                const Value& window, double period_s);

  std::vector<Setting> settings() const;
  // Leaves out the backbones and front ends that the constraints cannot work with.
  void narrow(std::vector<Setting>& settings) const;

  ConstraintGraphs conditions(const Value& window, double period_s) const;
  // By the constraints' names.
  std::map<std::string, ConstraintTraining> constraint_terms(const Point& point) const;
  // Null for a rule that is not trained for by its diagram.
  const std::shared_ptr<const Diagram>& diagram(size_t rule) const { return diagrams_[rule]; }
  const Decision& decision() const { return decision_; }
  const std::vector<int>& ranked_labels() const { return ranked_labels_; }

 private:
  void compile_rules(const ConstraintGraphs& first, int classes);
  void set_threshold(const Dataset& data);

  Task task_;
  HeadTraits head_;
  const RuleSet& rule_set_;
  std::vector<std::string> trained_;
  std::vector<bool> has_margin_;
  std::vector<std::shared_ptr<const Diagram>> diagrams_;
  std::vector<int> ranked_labels_;
  Decision decision_;
};

}  // namespace motesmith
