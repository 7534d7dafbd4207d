#include "models/fuzzy_rules.h"

#include <fmt/core.h>

#include "base/text.h"
#include "compile/passes/layer_values.h"
#include "ops/features/companding.h"
#include "rules/script.h"

namespace motesmith {
namespace {

constexpr size_t kReadRows = 2000;
// A part of a rule stays only if removing it would change the answer for more than this share of the rows.
constexpr double kLeastWorth = 0.005;

struct Literal {
  int input;
  bool is_above;
  double threshold;
};
using FuzzyClause = std::vector<Literal>;
using Formula = std::vector<FuzzyClause>;

Numbers constant_called(const Graph& network, const std::string& name) {
  const std::vector<Value> nodes = schedule(network);
  return numbers_of(
      *std::ranges::find_if(nodes, [&](const Value& node) { return node->data && node->name == name; }));
}

std::vector<ops::Companding> compandings_in(const Graph& network, size_t channels) {
  for (const Value& node : schedule(network)) {
    if (is_op(node, ops::kCompand)) return ops::compandings_of(*node);
  }
  return std::vector<ops::Companding>(channels);
}

std::vector<Formula> rounded_formulas(const Graph& network, int width) {
  const Numbers thresholds = constant_called(network, "fuzzy_above_threshold"),
                needs = constant_called(network, "fuzzy_and_needs"),
                accepts = constant_called(network, "fuzzy_or_accepts"),
                means = constant_called(network, "scaling_means"),
                gains = constant_called(network, "scaling_gains");
  const std::vector<ops::Companding> compandings = compandings_in(network, gains.size());
  const size_t clauses = needs.size() / 2 / width;
  std::vector<Formula> formulas(accepts.size() / clauses);
  for (size_t at = 0; at < accepts.size(); ++at) {
    // Several clauses that are alike may share the work of one.
    if (accepts[at] < 0.25) continue;
    FuzzyClause& clause = formulas[at / clauses].emplace_back();
    for (int i = 0; i < 2 * width; ++i) {
      const int input = i % width, channel = input % static_cast<int>(gains.size());
      if (needs[at % clauses * 2 * width + i] > 0.5 && gains[channel] > 0)
        clause.push_back({input, i < width,
                          compandings[channel].inverse(means[channel] + thresholds[input] / gains[channel])});
    }
  }
  return formulas;
}

bool holds(const Formula& formula, const float* row) {
  return std::ranges::any_of(formula, [&](const FuzzyClause& clause) {
    return std::ranges::all_of(
        clause, [&](const Literal& part) { return (row[part.input] > part.threshold) == part.is_above; });
  });
}

template <class Part>
void drop_idle(std::vector<Part>& parts, const std::function<double()>& agreement) {
  for (size_t i = parts.size(); i-- > 0;) {
    const double before = agreement();
    const Part dropped = parts[i];
    parts.erase(parts.begin() + i);
    if (agreement() < before - kLeastWorth) parts.insert(parts.begin() + i, dropped);
  }
}

std::string formula_text(const Formula& formula, const std::vector<std::string>& inputs) {
  std::vector<std::string> clauses;
  for (const FuzzyClause& clause : formula) {
    std::vector<std::string> parts;
    for (const Literal& part : clause)
      parts.push_back(
          fmt::format("{} {} {:.4g}", inputs[part.input], part.is_above ? ">" : "<=", part.threshold));
    clauses.push_back(parts.empty() ? "true" : join(parts, " and "));
  }
  return clauses.empty() ? "false" : join(clauses, "\n    or ");
}

}  // namespace

std::string fuzzy_rules(const Graph& network, const LabelledRows& data, std::span<const int> rows,
                        const std::vector<std::string>& inputs, const std::vector<std::string>& labels) {
  const std::vector<int> sample = even_sample(rows, kReadRows);
  const std::vector<float> outputs = run_rows(network, data, sample);
  RowBuffer buffer;
  std::vector<const float*> values(sample.size());
  std::ranges::transform(sample, values.begin(), [&](int row) { return buffer.row(data, row); });
  std::vector<Formula> formulas = rounded_formulas(network, data.width);
  std::string text;
  for (size_t label = 0; label < labels.size(); ++label) {
    Formula& formula = formulas[label];
    const auto agreement = [&] {
      double agreed = 0;
      for (size_t i = 0; i < sample.size(); ++i) {
        const auto mine = std::span(outputs).subspan(i * labels.size(), labels.size());
        agreed += holds(formula, values[i]) == (&*std::ranges::max_element(mine) == &mine[label]);
      }
      return agreed / static_cast<double>(sample.size());
    };
    for (FuzzyClause& clause : formula) drop_idle(clause, agreement);
    drop_idle(formula, agreement);
    text += fmt::format(
        "# The fuzzy model's rule for {}, which agrees with it on {:.1f}% of the training windows.\n{} = "
        "{}\n",
        labels[label], 100 * agreement(), rules::name_for("learned_", labels, label),
        formula_text(formula, inputs));
  }
  return text;
}

}  // namespace motesmith
