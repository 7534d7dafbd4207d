#include "pipeline/constrained_fit.h"

namespace motesmith {
namespace {

// WOODS tunes a classifier that has been trained, and lets its loss grow by this much.
constexpr double kWoodsStart = 0.3, kWoodsLossGrowth = 1.1;

class Gathering {
 public:
  Gathering(const Candidate& candidate, const Material& material, const Fold& fold)
      : candidate_(candidate), material_(material), problem_(material.problem()), fold_(fold) {}

  void add_rule(size_t index, EnforcementOptions strictness, const Graph& finish, double unit) {
    const RuleConstraint& rule = problem_.task.constraints.rules[index];
    const Conditions& conditions = candidate_.conditions;
    strictness.allowed = rule.allowed;
    if (!conditions.margins[index])
      return add(rule.name, semantic_loss(problem_.recipe.constraints().diagram(index)), strictness);
    std::vector<Value> inputs = conditions.truths.inputs, read = inputs;
    read[0] = padded_to(finish.outputs[0], inputs[0]->type.count());
    inputs[0] = finish.inputs[0];
    const Graph margin{conditions.truths.inputs, {conditions.margins[index]}};
    // So that one range of weights suits targets of any size.
    strictness.weight /= rule.allowed || strictness.method == Enforcement::penalty ? unit : unit * unit;
    add(rule.name, margin_violation({inputs, outputs_for(margin, read)}, rules::kFixedMargin), strictness);
  }

  void add_auc(const Demand& demand, const LabelledRows& data) {
    const std::vector<int>& labels = problem_.recipe.constraints().ranked_labels();
    std::vector<int> rows = fold_.training;
    std::erase_if(rows,
                  [&](int row) { return std::ranges::count(labels, material_.truths().labels[row]) == 0; });
    const double copies =
        kRareShare * static_cast<double>(fold_.training.size()) / static_cast<double>(rows.size() + 1);
    made->add("auc", ranking_violation(labels, demand.margin), demand.strictness,
              static_cast<int>(candidate_.regimen.options.epochs * (1 + copies)));
    made->use({data, rows, Origin::rare, kRareShare});
  }

  void add_woods(EnforcementOptions strictness) {
    strictness.starts_at = kWoodsStart;
    add("unknown: unlabelled taken as known", energy_score_violation(Origin::unlabelled),
        {Enforcement::penalty, strictness.weight, std::nullopt, kWoodsStart});
    strictness.allowed = candidate_.decision.share;
    add("unknown: labelled taken as unknown", energy_score_violation(Origin::labelled), strictness);
    add("unknown: cross-entropy", cross_entropy_violation(Origin::labelled),
        {strictness.method, 1, 0, kWoodsStart, kWoodsLossGrowth});
  }

  void add_attack(const Demand& demand) {
    EnforcementOptions strictness = demand.strictness;
    strictness.allowed = problem_.task.constraints.attack->allowed;
    add("attack", cross_entropy_violation(Origin::attacked), strictness);
    const auto read = [&problem = problem_, &material = material_, &candidate = candidate_](
                          int row, Random& random, float* readings) {
      const Window window = material.windows()[row];
      if (candidate.regimen.augmentation != Augmentation{})
        return augment(problem.data, window, candidate.window.length, problem.recipe.channels().triads,
                       candidate.regimen.augmentation, random, readings);
      std::copy_n(problem.data.row(problem.data.segments[window.segment], window.offset),
                  candidate.smooth_features.inputs[0]->type.count(), readings);
    };
    made->use_attacks({{problem_.threat.bounds, demand.attack_steps}, candidate_.smooth_features, read});
  }

  std::shared_ptr<Constraints> made = std::make_shared<Constraints>();

 private:
  void add(const std::string& name, ViolationFunction gauge, const EnforcementOptions& strictness) const {
    made->add(name, std::move(gauge), strictness, candidate_.regimen.options.epochs);
  }

  const Candidate& candidate_;
  const Material& material_;
  const WindowProblem& problem_;
  const Fold& fold_;
};

}  // namespace

std::shared_ptr<Constraints> constraints_for(const Candidate& candidate, const Material& material,
                                             const LabelledRows& data, const Fold& fold, const Graph& finish,
                                             double unit) {
  const std::vector<RuleConstraint>& rules = material.problem().task.constraints.rules;
  Gathering gathering(candidate, material, fold);
  for (const auto& [name, demand] : candidate.demands) {
    const auto rule = std::ranges::find(rules, name, &RuleConstraint::name);
    if (rule != rules.end()) gathering.add_rule(rule - rules.begin(), demand.strictness, finish, unit);
    if (name == "auc") gathering.add_auc(demand, data);
    if (name == "unknown") gathering.add_woods(demand.strictness);
    if (name == "attack") gathering.add_attack(demand);
  }
  gathering.made->use({material.unlabelled(), fold.unlabelled, Origin::unlabelled, 1});
  return gathering.made;
}

}  // namespace motesmith
