#include "rules/diagram.h"

#include <bdd.h>
#include <fmt/core.h>

#include <mutex>

#include "compile/passes/layer_values.h"
#include "graph/kernels.h"

namespace motesmith::rules {
namespace {

constexpr int kMostVariables = 1024, kFirstNodes = 5'000, kMostWorkingNodes = 300'000, kMostCases = 1024;
constexpr int kMostSiftedVariables = 128;

[[noreturn]] void refuse_size() {
  throw Uncompilable(
      fmt::format("its decision diagram has more than {} nodes, or takes more than {} to build",
                  Diagram::kMostNodes, kMostWorkingNodes),
      "Split it into smaller constraints, and name related outputs next to one another.");
}

// BuDDy keeps one table for the whole process.
class Session {
 public:
  explicit Session(int variables) : lock_(mutex) {
    bdd_init(kFirstNodes, kMostWorkingNodes / 8);
    bdd_error_hook([](int) { has_failed = true; });
    has_failed = false;
    bdd_gbc_hook(nullptr);
    bdd_setmaxnodenum(kMostWorkingNodes);
    bdd_setvarnum(variables);
    bdd_varblockall();
    // Reordering variables can save orders of magnitude, but takes long on a large table.
    if (variables <= kMostSiftedVariables) bdd_autoreorder_times(BDD_REORDER_SIFT, 3);
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { bdd_done(); }

  static void check() {
    if (has_failed) refuse_size();
  }

 private:
  static inline std::mutex mutex;
  static inline bool has_failed = false;
  std::lock_guard<std::mutex> lock_;
};

bool is_flags(const Value& node, const Graph& graph) {
  return is_op(node, ops::kOneHot, ops::kCompare) && node->inputs[0] == graph.inputs[0];
}

bool is_given(const Value& node, const Graph& graph) {
  return is_op(node, ops::kQuoted) && node->integer("is_truth") != 0 &&
         is_op(node->inputs[0], ops::kSliceRows) && graph.inputs.size() > 1 &&
         node->inputs[0]->inputs[0] == graph.inputs[1];
}

// This maps each value that a number can have to the condition under which it has it.
using Cases = std::map<float, bdd>;

Cases truth_cases(const bdd& holds) { return {{0, !holds}, {1, holds}}; }

Cases combined(const Cases& a, const Cases& b, const std::function<float(float, float)>& function) {
  Cases result;
  for (const auto& [x, when_x] : a) {
    for (const auto& [y, when_y] : b) {
      const bdd both = when_x & when_y;
      if (both != bddfalse) result[function(x, y)] |= both;
      Session::check();
    }
  }
  if (result.size() > kMostCases) refuse_size();
  return result;
}

bdd when_equal(const Cases& cases, float value) { return cases.contains(value) ? cases.at(value) : bddfalse; }

// Evaluates a graph symbolically, for every input at once. Variables are ordered by their first use, which
// keeps related ones close together.
class Unfolding {
 public:
  Unfolding(const Graph& graph, int classes) : graph_(graph), classes_(classes) {}

  bdd truth(const Value& node, int index) { return !when_equal(cases(node, index), 0); }

  bdd exactly_one() {
    Cases count{{0, bddtrue}};
    for (int i = 0; i < classes_; ++i)
      count = combined(count, variable(i), [](float sum, float x) { return std::min(sum + x, 2.0F); });
    return when_equal(count, 1);
  }

  // Dropping the intermediate diagrams lets reordering optimise for the result alone.
  void forget() { known_.clear(); }

  int add_to(Diagram& diagram, const bdd& node) {
    if (node == bddfalse || node == bddtrue) return node == bddtrue ? Diagram::kAccepts : Diagram::kRefuses;
    if (const auto known = places_.find(node.id()); known != places_.end()) return known->second;
    const int low = add_to(diagram, bdd_low(node)), high = add_to(diagram, bdd_high(node));
    diagram.nodes.push_back({variables_[bdd_var(node)], low, high});
    return places_[node.id()] = diagram.root();
  }

 private:
  Cases variable(int number) {
    if (std::ranges::count(variables_, number) == 0) variables_.push_back(number);
    return truth_cases(
        bdd_ithvar(static_cast<int>(std::ranges::find(variables_, number) - variables_.begin())));
  }

  const Cases& cases(const Value& node, int index) {
    const std::pair key(node, index % node->type.count());
    if (!known_.contains(key)) known_[key] = worked_out(node, key.second);
    return known_.at(key);
  }

  Cases worked_out(const Value& node, int index) {
    const std::vector<Value>& in = node->inputs;
    if (node->data) return {{node->data->values<float>()[index], bddtrue}};
    if (is_flags(node, graph_)) return index < classes_ ? variable(index) : truth_cases(bddfalse);
    if (is_given(node, graph_)) return variable(classes_ + in[0]->integer("first") + index);
    if (is_op(node, ops::kQuoted, ops::kReshape, ops::kRepeatRows)) return cases(in[0], index);
    if (is_op(node, ops::kSliceRows))
      return cases(in[0], node->integer("first") * in[0]->type.row().count() + index);
    if (is_op(node, ops::kPath)) return truth_cases(path(*node));
    if (is_op(node, ops::kConcat)) {
      size_t part = 0;
      while (index >= in[part]->type.count()) index -= in[part++]->type.count();
      return cases(in[part], index);
    }
    if (is_op(node, ops::kSumRows, ops::kMaxPool)) {
      Cases total = cases(in[0], 0);
      for (int i = 1; i < in[0]->type.count(); ++i) {
        total = combined(total, cases(in[0], i), [adds = is_op(node, ops::kSumRows)](float a, float b) {
          return adds ? a + b : std::max(a, b);
        });
      }
      return total;
    }
    if (is_op(node, ops::kSelect)) {
      const bdd holds = truth(in[0], index);
      Cases either;
      for (const auto& [value, when] : cases(in[1], index)) either[value] |= when & holds;
      for (const auto& [value, when] : cases(in[2], index)) either[value] |= when & !holds;
      return either;
    }
    const Cases& first = cases(in[0], index);
    return combined(first, cases(in[1], index), [&](float a, float b) {
      if (is_op(node, ops::kCompare)) ms_compare(&a, 1, &b, 1, node->integer("relation"), &a);
      if (is_op(node, ops::kAdd)) ms_add_f32(&a, 1, &b, 1, node->integer("relu"), &a);
      return is_op(node, ops::kMultiply) ? a * b : is_op(node, ops::kSubtract) ? a - b : a;
    });
  }

  // The vertex degrees allow one path plus any cycles, so edges that no end reaches are then ruled out.
  bdd path(const Node& node) {
    const std::vector<int>& joins = node.list("joins");
    const int places = node.in(1).count();
    const auto edge = [&](size_t join) { return truth(node.inputs[0], static_cast<int>(join / 2)); };
    const auto up_to_three = [](float sum, float x) { return std::min(sum + x, 3.0F); };
    bdd sound = bddtrue;
    Cases ends{{0, bddtrue}};
    std::vector<bdd> reached;
    for (int place = 0; place < places; ++place) {
      const bdd& is_end = reached.emplace_back(truth(node.inputs[1], place));
      Cases degree{{0, bddtrue}};
      for (size_t join = 0; join < joins.size(); ++join) {
        if (joins[join] == place) degree = combined(degree, truth_cases(edge(join)), up_to_three);
      }
      sound &= bdd_ite(is_end, when_equal(degree, 1), when_equal(degree, 0) | when_equal(degree, 2));
      ends = combined(ends, truth_cases(is_end), up_to_three);
    }
    sound &= when_equal(ends, 2);
    for (bdd& place : reached) place &= sound;
    for (std::vector<bdd> before; before != reached;) {
      before = reached;
      for (size_t join = 0; join < joins.size(); ++join) {
        reached[joins[join]] |= reached[joins[join ^ 1]] & edge(join);
        Session::check();
      }
    }
    for (size_t join = 0; join < joins.size(); join += 2) sound &= edge(join) >> reached[joins[join]];
    return sound;
  }

  const Graph& graph_;
  int classes_;
  std::vector<int> variables_;  // This maps BuDDy's variable numbers to ours.
  std::map<std::pair<Value, int>, Cases> known_;
  std::map<int, int> places_;
};

}  // namespace

bool is_propositional(const Graph& condition) {
  std::set<Value> logical;
  for (const Value& node : schedule(condition)) {
    const bool is_plain =
        is_op(node, ops::kQuoted, ops::kReshape, ops::kRepeatRows, ops::kSliceRows, ops::kPath, ops::kSelect,
              ops::kCompare, ops::kAdd, ops::kSubtract, ops::kMultiply) ||
        (is_op(node, ops::kConcat) && node->type.rows() == 1) ||
        (is_op(node, ops::kSumRows, ops::kMaxPool) && node->type.count() == 1);
    const auto is_logical = [&](const Value& input) { return logical.contains(input); };
    if (node->data || is_flags(node, condition) || is_given(node, condition) ||
        (is_plain && std::ranges::all_of(node->inputs, is_logical)))
      logical.insert(node);
  }
  return logical.contains(condition.outputs.at(0));
}

Diagram diagram_of(const Graph& conditions, int classes, bool are_exclusive) {
  const int variables = classes + (conditions.inputs.size() > 1 ? conditions.inputs[1]->type.count() : 0);
  if (variables > kMostVariables)
    throw Uncompilable(
        fmt::format("the constraints have more than {} outputs and conditions on the window", kMostVariables),
        "Use fewer.");
  const Session session(variables);
  Unfolding unfolding(conditions, classes);
  bdd all = bddtrue;
  for (const Value& condition : conditions.outputs) all &= unfolding.truth(condition, 0);
  if (are_exclusive) all &= unfolding.exactly_one();
  Session::check();
  if (all == bddfalse)
    throw Uncompilable(
        "no outputs can satisfy it",
        are_exclusive
            ? "A classifier has exactly one true class. For several at once, set kind = \"multilabel\"."
            : "Look for parts that contradict each other.");
  if (variables <= kMostSiftedVariables && bdd_nodecount(all) <= 2 * Diagram::kMostNodes) {
    unfolding.forget();
    bdd_reorder(BDD_REORDER_SIFT);
  }
  Session::check();
  if (bdd_nodecount(all) > Diagram::kMostNodes) refuse_size();
  Diagram diagram{.outputs = classes, .is_exclusive = are_exclusive};
  unfolding.add_to(diagram, all);
  return diagram;
}

}  // namespace motesmith::rules
