#include "windowed/adjustments.h"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>

#include "base/error.h"
#include "compile/executable.h"
#include "compile/params.h"
#include "ops/estimation/calibration.h"
#include "ops/registry.h"

namespace motesmith {
namespace {

// No normal distribution has a threshold that nothing exceeds.
constexpr double kLeastCalibratedShare = 1e-4;
// `run` hands on a channel only if it is shorter than this.
constexpr int kMostCarriedValues = 32;

// Returns the nodes that depend on one that passes the test, and those themselves.
std::set<Value> dependants_of(const Graph& graph, const std::function<bool(const Value&)>& is_source) {
  std::set<Value> found;
  for (const Value& node : schedule(graph)) {
    if (is_source(node) ||
        std::ranges::any_of(node->inputs, [&](const Value& in) { return found.contains(in); }))
      found.insert(node);
  }
  return found;
}

// True if the param enters a step on each sample of the window. `follow` would then need the whole window.
bool reads_samples(const Graph& run, const std::string& name) {
  const int window = run.inputs.at(0)->type.rows();
  const std::set<Value> users =
      dependants_of({run.inputs, {run.outputs.begin() + 1, run.outputs.end()}}, [&](const Value& node) {
        const std::optional<ProgramParam> param = param_of(node);
        return param && param->name == name;
      });
  return std::ranges::any_of(
      users, [&](const Value& node) { return node->type.count() >= std::max(window, kMostCarriedValues); });
}

// An anomaly detector's output is the mean square of a residual, scaled and then divided by a param, whatever
// its backbone. This returns the calibrated form of the scaled score, by that score.
std::map<Value, Value> calibration_of(const Value& output, const Candidate& candidate) {
  if (candidate.decision.threshold != Decision::Threshold::anomaly || !is_op(output, ops::kDivide)) return {};
  const Value &score = output->inputs[0], &error = score->inputs.at(0);
  ensure(is_op(error, ops::kSquaredError), "an anomaly score is the mean square of a residual");
  const Value residual = named(ops::subtract(error->inputs[0], error->inputs[1]), "residual");
  const double deviations = boost::math::quantile(
      boost::math::normal(), 1 - std::max(candidate.decision.share, kLeastCalibratedShare));
  return {{score, ops::calibrated_score(score, residual,
                                        {.channels = candidate.features.outputs[0]->type.channels(),
                                         .level = 1 / score->inputs.at(1)->data->values<float>()[0],
                                         .overlap = std::max(static_cast<float>(candidate.window.length) /
                                                                 static_cast<float>(candidate.window.stride),
                                                             1.0F),
                                         .deviations = static_cast<float>(deviations)})}};
}

// Returns the stream as one graph, from the window to the result, with its adjustable steps reading the
// state.
Graph whole_stream(const Program& program, const Candidate& candidate) {
  const Graph& run = program.entry(kRunEntry).graph;
  const std::vector<Value> outputs = substitute(run, calibration_of(run.outputs.at(0), candidate)).outputs;
  Graph whole{{}, {named(ops::concat({outputs[0]}), "result")}};
  if (program.has(kFollowEntry)) {
    const Graph& follow = program.entry(kFollowEntry).graph;
    std::map<Value, Value> given;
    for (size_t i = 0; i < outputs.size(); ++i) given[follow.inputs.at(i)] = outputs[i];
    whole = substitute(follow, given);
    whole.inputs.clear();
  }
  std::map<std::string, Value> read;
  std::map<Value, Value> replacements;
  for (const Value& node : schedule(whole)) {
    const std::optional<ProgramParam> param = param_of(node);
    if (!param || reads_samples(run, param->name)) continue;
    replacements[node] = read.try_emplace(param->name, settable(node)).first->second;
  }
  return substitute(whole, replacements);
}

// Lists the values that `run` must hand on, beside its first output. It keeps each of its steps that reads no
// state, and computes the residual.
std::vector<Value> carried_values(const Graph& run, const Graph& whole) {
  const std::vector<Value> order = schedule(whole);
  std::set<Value> in_run = varying_values(run);
  for (const Value& node : order) {
    if (is_op(node, ops::kLearnNormal)) in_run.insert(node->inputs[2]);
  }
  std::vector<Value> carried;
  for (const Value& node : order) {
    if (in_run.contains(node)) continue;
    for (const Value& input : node->inputs) {
      if (in_run.contains(input) && input != run.outputs[0] && std::ranges::count(carried, input) == 0)
        carried.push_back(input);
    }
  }
  return carried;
}

}  // namespace

Program with_adjustments(Program program, const Candidate& candidate) {
  if (params_in(program).empty()) return program;
  const Graph whole = whole_stream(program, candidate);
  Graph& run = std::ranges::find(program.entries, kRunEntry, &Entry::name)->graph;
  const std::vector<Value> carried = carried_values(run, whole);
  if (carried != std::vector(run.outputs.begin() + 1, run.outputs.end())) {
    std::vector<Value> parts(carried.size());
    std::ranges::transform(carried, parts.begin(), ops::flatten);
    run.outputs.resize(1);
    if (!parts.empty()) run.outputs.push_back(named(ops::concat(parts), "signals"));
  }

  std::vector<Value> inputs{ops::input("outputs", run.outputs[0]->type)};
  if (!carried.empty()) inputs.push_back(ops::input("signals", run.outputs[1]->type));
  std::map<Value, Value> replacements{{run.outputs[0], inputs[0]}};
  for (int first = 0; const Value& value : carried) {
    const int count = value->type.count();
    replacements[value] = ops::reshape(ops::slice_rows(inputs[1], first, count), value->type.shape);
    first += count;
  }
  Graph follow = substitute(whole, replacements);
  follow.inputs = inputs;
  std::erase_if(program.entries, [](const Entry& entry) { return entry.name == kFollowEntry; });
  program.entries.push_back({kFollowEntry, follow});
  return program;
}

}  // namespace motesmith
