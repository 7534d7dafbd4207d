#include "windowed/constraints/constrained_fit.h"

namespace motesmith {
namespace {

// WOODS tunes a classifier that has been trained, and lets its loss grow by this much.
constexpr double kWoodsStart = 0.3, kWoodsLossGrowth = 1.1;

class ConstraintBuilder {
 public:
  ConstraintBuilder(const Candidate& candidate, const FeatureMatrix& matrix, const Fold& fold)
      : candidate_(candidate), matrix_(matrix), problem_(matrix.problem()), fold_(fold) {}

  void add_rule(size_t index, EnforcementOptions enforcement, const Graph& finish, double unit) {
    const RuleConstraint& rule = problem_.task.constraints.rules[index];
    const ConstraintGraphs& conditions = candidate_.conditions;
    enforcement.allowed = rule.allowed;
    if (!conditions.margins[index])
      return add(rule.name, semantic_loss(problem_.recipe.constraints().diagram(index)), enforcement);
    std::vector<Value> inputs = conditions.truths.inputs, read = inputs;
    read[0] = padded_to(finish.outputs[0], inputs[0]->type.count());
    inputs[0] = finish.inputs[0];
    const Graph margin{conditions.truths.inputs, {conditions.margins[index]}};
    // The weight is divided by the targets' size, so that one range of weights suits all targets.
    enforcement.weight /= rule.allowed || enforcement.method == Enforcement::penalty ? unit : unit * unit;
    add(rule.name, margin_violation({inputs, outputs_for(margin, read)}, rules::kFixedMargin), enforcement);
  }

  void add_auc(const ConstraintTraining& term, const LabelledRows& data) {
    const std::vector<int>& labels = problem_.recipe.constraints().ranked_labels();
    std::vector<int> rows = fold_.training;
    std::erase_if(rows,
                  [&](int row) { return std::ranges::count(labels, matrix_.truths().labels[row]) == 0; });
    const double copies =
        kRareShare * static_cast<double>(fold_.training.size()) / static_cast<double>(rows.size() + 1);
    made->add("auc", ranking_violation(labels, term.margin), term.enforcement,
              static_cast<int>(candidate_.training.options.epochs * (1 + copies)));
    made->use({data, rows, Origin::rare, kRareShare});
  }

  void add_woods(EnforcementOptions enforcement) {
    enforcement.starts_at = kWoodsStart;
    add("unknown: unlabelled taken as known", energy_score_violation(Origin::unlabelled),
        {Enforcement::penalty, enforcement.weight, std::nullopt, kWoodsStart});
    enforcement.allowed = candidate_.decision.share;
    add("unknown: labelled taken as unknown", energy_score_violation(Origin::labelled), enforcement);
    add("unknown: cross-entropy", cross_entropy_violation(Origin::labelled),
        {enforcement.method, 1, 0, kWoodsStart, kWoodsLossGrowth});
  }

  void add_attack(const ConstraintTraining& term) {
    EnforcementOptions enforcement = term.enforcement;
    enforcement.allowed = problem_.task.constraints.attack->allowed;
    add("attack", cross_entropy_violation(Origin::attacked), enforcement);
    const auto read = [&problem = problem_, &matrix = matrix_, &candidate = candidate_](
                          int row, Random& random, float* readings) {
      const Window window = matrix.windows()[row];
      if (candidate.training.augmentation != Augmentation{})
        return augment(problem.data, window, candidate.window.length,
                       problem.recipe.front_end().channels.triads, candidate.training.augmentation, random,
                       readings);
      std::copy_n(problem.data.row(problem.data.segments[window.segment], window.offset),
                  candidate.differentiable_features.inputs[0]->type.count(), readings);
    };
    made->use_attacks(
        {{problem_.attack_options.bounds, term.attack_steps}, candidate_.differentiable_features, read});
  }

  std::shared_ptr<Constraints> made = std::make_shared<Constraints>();

 private:
  void add(const std::string& name, ViolationFunction gauge, const EnforcementOptions& enforcement) const {
    made->add(name, std::move(gauge), enforcement, candidate_.training.options.epochs);
  }

  const Candidate& candidate_;
  const FeatureMatrix& matrix_;
  const WindowProblem& problem_;
  const Fold& fold_;
};

}  // namespace

std::shared_ptr<Constraints> constraints_for(const Candidate& candidate, const FeatureMatrix& matrix,
                                             const LabelledRows& data, const Fold& fold, const Graph& finish,
                                             double unit) {
  const std::vector<RuleConstraint>& rules = matrix.problem().task.constraints.rules;
  ConstraintBuilder builder(candidate, matrix, fold);
  for (const auto& [name, term] : candidate.constraint_terms) {
    const auto rule = std::ranges::find(rules, name, &RuleConstraint::name);
    if (rule != rules.end()) builder.add_rule(rule - rules.begin(), term.enforcement, finish, unit);
    if (name == "auc") builder.add_auc(term, data);
    if (name == "unknown") builder.add_woods(term.enforcement);
    if (name == "attack") builder.add_attack(term);
  }
  builder.made->use({matrix.unlabelled(), fold.unlabelled, Origin::unlabelled, 1});
  return builder.made;
}

}  // namespace motesmith
