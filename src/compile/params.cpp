#include "compile/params.h"

#include <algorithm>

#include "compile/executable.h"
#include "graph/op.h"
#include "ops/rules/symbolic.h"

namespace motesmith {

// It is a parameter node, since a plain constant's value may be built into a graph: a product with 1 is left
// out.
Value param_constant(const ProgramParam& param) {
  Node node = *ops::parameter(param_variable(param.name), Tensor::of<float>({param.value}));
  node.attributes = {{"param", param.name},
                     {"unit", static_cast<int>(param.unit)},
                     {"least", param.least},
                     {"most", param.most}};
  return make(std::move(node));
}

std::optional<ProgramParam> param_of(const Value& node) {
  if (!node->data || !node->attributes.contains("param") || node->type != floats({1})) return std::nullopt;
  return ProgramParam{.name = node->text("param"),
                      .value = node->data->values<float>()[0],
                      .unit = static_cast<ProgramParam::Unit>(node->integer("unit")),
                      .least = node->real("least"),
                      .most = node->real("most")};
}

std::vector<ProgramParam> params_in(const Graph& graph) { return params_in(Program{{{kRunEntry, graph}}}); }

std::vector<ProgramParam> params_in(const Program& program) {
  std::map<std::string, ProgramParam> by_name;
  for (const Entry& entry : program.entries) {
    for (const Value& node : schedule(entry.graph)) {
      if (const std::optional<ProgramParam> param = param_of(node)) by_name.emplace(param->name, *param);
    }
  }
  std::vector<ProgramParam> params;
  params.reserve(by_name.size());
  for (const auto& [name, param] : by_name) params.push_back(param);
  return params;
}

std::vector<ProgramParam> settable_params(const Program& program) {
  if (!program.has(kFollowEntry)) return {};
  const Graph& follow = program.entry(kFollowEntry).graph;
  const std::vector<Value> nodes = schedule(follow);
  std::vector<ProgramParam> params = params_in(follow);
  std::erase_if(params, [&](const ProgramParam& param) {
    return std::ranges::none_of(nodes, [&](const Value& node) {
      return node->op->role == Role::variable && node->name == param_variable(param.name) &&
             node->type == floats({2});
    });
  });
  return params;
}

std::string param_variable(const std::string& name) { return "param_" + name; }

// A reset clears the variable, so the param is its constant again.
Value settable(const Value& constant) {
  const Value change = ops::variable(param_variable(param_of(constant).value().name), floats({2}));
  return named(ops::select(ops::slice_rows(change, 1, 1), ops::slice_rows(change, 0, 1), constant),
               change->name);
}

Program with_param(Program program, const std::string& name, const ProgramParam& param) {
  const Value constant = param_constant(param);
  for (Entry& entry : program.entries) {
    entry.graph = rewrite(entry.graph, [&](const Value& node, std::vector<Value> inputs) {
      const std::optional<ProgramParam> old = param_of(node);
      return old && old->name == name ? constant : with_inputs(node, std::move(inputs));
    });
  }
  return program;
}

}  // namespace motesmith
