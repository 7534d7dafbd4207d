#include "windowed/retune.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "compile/params.h"
#include "graph/program_file.h"
#include "problem/identity_details.h"
#include "rules/params.h"
#include "trials/user_command.h"
#include "windowed/training/window_training.h"

namespace motesmith {
namespace {

constexpr const char* kSearchAgain = "Restore it, or search again into another folder.";

// True for the parts of a study's identity that no training depends on.
bool may_change(const std::string& part) {
  static const std::set<std::string> kParts{kRulesHash,      kBoardHash,         kCostSpan,
                                            "the objective", "objective.metric", "objective.command",
                                            "target.block",  "target.streaming", "a hash of the estimator"};
  return kParts.contains(part) || part.starts_with("the source of ") || part.ends_with(" limit");
}

// Removes what may change from a setup and its details.
void keep_what_was_trained(Setup& setup, IdentityDetails& details) {
  std::erase_if(setup.identity, [](const auto& part) { return may_change(part.first); });
  details[kDataHash].erase(kEventsFact);
}

// Gives a text that differs between two expressions unless they mean the same.
std::string canonical(const rules::Expression& expression) {
  std::string text = expression.operands.empty() && expression.form != rules::Form::name
                         ? fmt::format("{}", expression.number)
                         : expression.word;
  for (const rules::Expression& operand : expression.operands) text += "(" + canonical(operand) + ")";
  return text;
}

std::string canonical(const rules::Statement& statement) {
  std::string text = fmt::format("{} {} =", statement.name, fmt::join(statement.arguments, " "));
  for (const auto* part : {&statement.value, &statement.spread}) text += *part ? " " + canonical(**part) : "";
  // A param's bounds only told the search where to look.
  if (statement.kind == rules::Statement::Kind::param) return text;
  for (const rules::Expression& size : statement.bounds) text += "[" + canonical(size) + "]";
  for (const rules::Statement& inner : statement.body) text += "{" + canonical(inner) + "}";
  return text;
}

// Lists the features and layers in order, with the statements that they read.
std::vector<std::string> statements_of_network(const rules::Script& script) {
  const std::set<std::string> read = rules::read_by_network(script);
  std::vector<std::string> texts;
  for (const rules::Statement& statement : script.statements) {
    if (statement.kind == rules::Statement::Kind::feature ||
        statement.kind == rules::Statement::Kind::layer || read.contains(statement.name))
      texts.push_back(canonical(statement));
  }
  return texts;
}

// The task may have settings that the search lacked, such as the size of a network that stands in for rules.
Point point_in(const WindowProblem& problem, Point point) {
  const Point usual = problem.with_defaults(point);
  for (const Parameter& parameter : problem.space().parameters) {
    if (parameter.when.empty()) point.emplace(parameter.name, usual.at(parameter.name));
  }
  return point;
}

std::unique_ptr<RetunableTraining> with_fitted_folds(const WindowProblem& problem, const Trial& member,
                                                     Trial& trial) {
  std::unique_ptr<RetunableTraining> training = window_training(problem, point_in(problem, member.params));
  const TrainingPlan plan = training->prepare({});
  if (plan.epochs > 0 && member.epochs > 0) training->set_epochs(member.epochs, 1);
  in_parallel(plan.folds, problem.cores(), [&](int fold) { training->fit(fold, {}); });
  for (int fold = 0; fold < plan.folds; ++fold) {
    const FoldResult result = training->add_fold(fold);
    if (!trial.members.empty()) continue;
    trial.fold_scores.push_back(result.score);
    trial.measures = result.measures;
  }
  return training;
}

// Returns the steps from the window to the model's outputs, as they were stored.
Graph stored_network(const WindowProblem& problem, const Deployment& winner) {
  const Graph& run = winner.trained.entry(kRunEntry).graph;
  Program network{{{kRunEntry, {run.inputs, {run.outputs.at(0)}}}}};
  // The only param here is the threshold, whose name must differ from those of the new rules.
  for (ProgramParam param : params_in(network)) {
    const std::string name = std::exchange(param.name, problem.recipe.constraints().decision().param);
    network = with_param(network, name, param);
  }
  return network.entries[0].graph;
}

}  // namespace

void check_same_network(const WindowProblem& problem, const Study& study, const Results& results,
                        const std::string& place) {
  Setup before = results.setup, now = problem.setup();
  IdentityDetails was = study.identity_details(), is = problem.identity_details();
  keep_what_was_trained(before, was);
  keep_what_was_trained(now, is);
  // The hash covers the true events too, which a network does not learn from.
  const ProgramSetup &stored = results.program(), &loaded = now.program.value();
  if (was[kDataHash] == is[kDataHash] && stored.split_method == loaded.split_method &&
      stored.channels == loaded.channels && stored.labels == loaded.labels &&
      stored.rate_hz == loaded.rate_hz)
    before.identity[kDataHash] = now.identity.at(kDataHash);
  before.identity["kind"] = stored.kind;
  now.identity["kind"] = loaded.kind;
  if (const std::string change = differences(before, was, now, is); !change.empty())
    throw InputError(place, "the network was trained with other settings or data:" + change,
                     "Restore them, or search again into another folder.");

  const rules::Script script = rules::with_values(problem.recipe.rule_set().script(), results.best->params);
  if (statements_of_network(script) !=
      statements_of_network(rules::parse({"best.rules", results.best->rules})))
    throw InputError(place, "a feature or a layer of the rules has changed, which needs a new training",
                     kSearchAgain);
  for (const std::string& name : rules::read_by_network(script)) {
    if (const std::string fact = "functions." + name; was[kRulesHash][fact] != is[kRulesHash][fact])
      throw InputError(place, fact + " has changed, and a feature reads it", kSearchAgain);
  }
}

Evaluation retuned_trial(const WindowProblem& problem, const Results& results, const Deployment& winner,
                         Device* device) {
  const Trial& best = results.best.value();
  Trial trial{.params = point_in(problem, best.params),
              .costs = best.costs,
              .epochs = best.epochs,
              .members = best.members};
  std::vector<std::unique_ptr<RetunableTraining>> members;
  if (best.members.empty()) members.push_back(with_fitted_folds(problem, best, trial));
  for (const Trial& member : results.trials) {
    if (std::ranges::count(best.members, member.number) > 0)
      members.push_back(with_fitted_folds(problem, member, trial));
  }
  RetunableTraining& first = *members.at(0);
  first.average_with(std::span(members).subspan(1));
  first.finish_validation(trial, {});
  if (!trial.members.empty()) trial.float_score.reset();
  Program program = first.program_after(stored_network(problem, winner), trial);
  if (std::string objection = problem.objection(trial.params, program); !objection.empty())
    return {{.params = trial.params, .detail = std::move(objection)}};
  if (!record_costs(problem.measurement_job(trial.params, program).cost(device, {}, first.check_inputs()),
                    trial))
    return {trial};
  trial.state = TrialState::complete;
  if (!problem.task.command.empty())
    add_own_measures({.argv = problem.task.command, .folder = problem.task.folder}, problem.goal, trial);
  apply_limits(problem.goal, trial);
  if (trial.state != TrialState::complete) return {trial};
  if (winner.twin) program.entries.push_back({kTwinEntry, *winner.twin});
  return {trial, Artifact{save_program(program), winner.window.stride, winner.sample_windows}};
}

}  // namespace motesmith
