#include "windowed/ensemble.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "compile/executable.h"
#include "graph/print.h"
#include "graph/program_file.h"
#include "ops/ops.h"
#include "trials/ranking.h"
#include "windowed/validation.h"

namespace motesmith {
namespace {

constexpr size_t kMostContenders = 16, kMostFirstMembers = 6, kMostMembers = 4;
// A further member must add this much, since it also adds its costs.
constexpr double kLeastMemberGain = 0.0015;
// Programs share at least the code that gathers samples and runs a last layer.
constexpr int64_t kSharedCodeBytes = 1000;

struct Contender {
  const Trial* trial;
  Validation validation;
};
using Team = std::vector<const Contender*>;

Validation mean_validation(const Team& team) {
  std::vector<std::span<const float>> outputs, shifted;
  for (const Contender* member : team) {
    outputs.emplace_back(member->validation.outcomes.outputs);
    if (!member->validation.shifted.empty()) shifted.emplace_back(member->validation.shifted);
  }
  const Validation& first = team[0]->validation;
  return {{mean_outputs(outputs), first.outcomes.truths},
          shifted.size() == team.size() ? mean_outputs(shifted) : std::vector<float>(),
          first.fold_sizes,
          static_cast<int>(team.size())};
}

bool is_alike(const Contender& one, const Contender& other) {
  const Validation &a = one.validation, &b = other.validation;
  return one.trial->params.at("data.window") == other.trial->params.at("data.window") &&
         a.fold_sizes == b.fold_sizes && a.outcomes.outputs.size() == b.outcomes.outputs.size() &&
         a.outcomes.truths.labels == b.outcomes.truths.labels;
}

class Chooser {
 public:
  explicit Chooser(const WindowProblem& problem) : problem_(problem) {}

  double merit(const Team& team) const {
    const Validation mean = mean_validation(team);
    const std::string& metric = problem_.task.metric;
    const std::optional<double> soft = ranking_score(*problem_.head, mean, metric);
    return (soft ? *soft : problem_.head->score(mean.outcomes, metric)) -
           kLeastMemberGain * static_cast<double>(team.size() - 1);
  }

  Team grown(Team team, const std::vector<Contender>& contenders) const {
    for (double reached = merit(team); team.size() < kMostMembers;) {
      Team best;
      for (const Contender& other : contenders) {
        Team larger = team;
        larger.push_back(&other);
        if (std::ranges::count(team, &other) > 0 || !is_alike(*team[0], other) || !seems_to_fit(larger))
          continue;
        if (const double its = merit(larger); its > reached) std::tie(reached, best) = std::pair(its, larger);
      }
      if (best.empty()) break;
      team = best;
    }
    return team;
  }

 private:
  // The members run in turn in one workspace, but the window must outlast each of them.
  bool seems_to_fit(const Team& team) const {
    const Point& point = team[0]->trial->params;
    const ResourceBudget budget = problem_.budget_at(point);
    Measures usage;
    int64_t workspace_bytes = 0, state_bytes = 0;
    for (const Contender* member : team) {
      for (const auto& [limit, share] : member->trial->usage) usage[limit] += share;
      const Costs& costs = member->trial->costs.value();
      const int64_t own_state = costs.includes_state ? costs.state_bytes : 0;
      workspace_bytes = std::max(workspace_bytes, costs.ram_bytes - own_state);
      state_bytes = std::max(state_bytes, own_state);
    }
    const int window_bytes =
        problem_.recipe.front_end().window(integer_at(point, "data.window"))->type.bytes();
    usage["RAM"] = static_cast<double>(workspace_bytes + state_bytes + window_bytes) /
                   static_cast<double>(budget.ram_bytes);
    usage["flash"] -= static_cast<double>(kSharedCodeBytes * (std::ssize(team) - 1)) /
                      static_cast<double>(budget.flash_bytes);
    usage.erase(kScore);
    return worst_usage(usage) <= 1;
  }

  const WindowProblem& problem_;
};

// Steps that an earlier member has too, such as cleaning the window, are shared. The others get the prefix.
Value joined_output(const Graph& member, const std::string& prefix, const Value& window,
                    std::map<uint64_t, Value>& steps) {
  const auto join_step = [&](const Value& old, std::vector<Value> inputs) {
    if (old == member.inputs[0]) return window;
    if (old->data) return old;
    Value& step = steps[fingerprint({member.inputs, {old}})];
    if (!step) step = with_inputs(old, std::move(inputs));
    return step->name == old->name && !old->name.empty() ? step = named(step, prefix + old->name) : step;
  };
  return rewrite(member, join_step).outputs[0];
}

}  // namespace

std::vector<float> mean_outputs(const std::vector<std::span<const float>>& members) {
  std::vector<float> sums(members[0].begin(), members[0].end());
  for (const std::span<const float>& member : std::span(members).subspan(1))
    std::ranges::transform(sums, member, sums.begin(), std::plus());
  for (float& sum : sums) sum *= 1.0F / static_cast<float>(members.size());
  return sums;
}

bool allows_ensembles(const WindowProblem& problem) {
  const Task& task = problem.task;
  const Decision& decision = problem.recipe.constraints().decision();
  const auto backbones = std::ranges::find(problem.space().parameters, "model.backbone", &Parameter::name);
  // A task that names one backbone asks for one model of it.
  return task.search.ensembles.value_or(std::get<Choices>(backbones->domain).values.size() > 1) &&
         problem.goal.method == Goal::Method::weights && problem.goal.is_score_alone() &&
         task.command.empty() && task.rules.text.empty() && task.constraints.measures().empty() &&
         !problem.limits.parameter_bytes && decision.threshold == Decision::Threshold::none &&
         !decision.diagram && !problem.postprocessor->adds_steps(problem);
}

std::vector<int> choose_members(const WindowProblem& problem, const std::vector<Member>& contenders) {
  std::vector<Contender> leaders;
  for (const Member& member : std::span(contenders).first(std::min(contenders.size(), kMostContenders)))
    leaders.push_back({&member.trial, Validation::loaded(member.artifact.held_out)});
  if (leaders.empty()) return {};
  const Chooser chooser(problem);
  Team best{leaders.data()};
  // The leader may leave no room for another, so others get to go first too.
  for (size_t first = 0; first < std::min(leaders.size(), kMostFirstMembers); ++first) {
    const Team team = chooser.grown({&leaders[first]}, leaders);
    if (chooser.merit(team) > chooser.merit(best)) best = team;
  }
  std::ranges::sort(best);
  std::vector<int> numbers(best.size() > 1 ? best.size() : 0);
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = best[i]->trial->number;
  return numbers;
}

Program ensemble_program(const WindowProblem& problem, const std::vector<Member>& members, Trial& trial) {
  std::vector<Contender> loaded;
  loaded.reserve(members.size());
  Team team;
  Value window, sum;
  std::map<uint64_t, Value> steps;
  for (const auto& [own, artifact] : members) {
    team.push_back(&loaded.emplace_back(Contender{&own, Validation::loaded(artifact.held_out)}));
    const Graph graph = load_program(artifact.program, find_op, "study.db").entry(kRunEntry).graph;
    if (!window) window = graph.inputs.at(0);
    const Value output = joined_output(graph, fmt::format("trial{}_", own.number), window, steps);
    sum = sum ? named(ops::add(sum, output), "average") : output;
  }
  const Validation mean = mean_validation(team);
  const OutputHead& head = *problem.head;
  trial.score = head.score(mean.outcomes, problem.task.metric);
  trial.ranking_score = ranking_score(head, mean, problem.task.metric);
  int first = 0;
  for (const int size : mean.fold_sizes) {
    Rows rows(size);
    std::iota(rows.begin(), rows.end(), std::exchange(first, first + size));
    trial.fold_scores.push_back(head.score_rows(mean.outcomes, rows, problem.task.metric));
  }
  const Graph graph{{window},
                    {named(ops::scaled(sum, 1.0F / static_cast<float>(members.size())), "average")}};
  return problem.can_stream() ? with_streaming(graph, members[0].artifact.stride)
                              : Program{{{kRunEntry, graph}}};
}

}  // namespace motesmith
