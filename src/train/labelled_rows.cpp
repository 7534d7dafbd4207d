#include "train/labelled_rows.h"

#include <algorithm>

#include "train/training_plan.h"

namespace motesmith {

void LabelledRows::copy_row(int index, size_t variant, float* out) const {
  if (!variants[variant]) return compute(index, variant, out);
  std::copy_n(row(index, variant), width, out);
}

const float* RowBuffer::row(const LabelledRows& data, int index, size_t variant) {
  if (data.variants[variant]) return data.row(index, variant);
  if (used_ == rows_.size()) rows_.emplace_back();
  std::vector<float>& values = rows_[used_++];
  values.resize(data.width);
  data.compute(index, variant, values.data());
  return values.data();
}

std::vector<float> run_rows(const Graph& graph, const LabelledRows& data, std::span<const int> rows,
                            size_t variant) {
  Plan plan(graph, 32);
  const int count = graph.outputs.at(0)->type.count();
  std::vector<float> outputs;
  outputs.reserve(rows.size() * count);
  for (size_t at = 0; at < rows.size(); at += plan.examples()) {
    const auto examples = static_cast<int>(std::min<size_t>(plan.examples(), rows.size() - at));
    for (int i = 0; i < examples; ++i) data.copy_row(rows[at + i], variant, plan.input(0) + i * data.width);
    plan.run(examples);
    outputs.insert(outputs.end(), plan.output(0), plan.output(0) + examples * count);
  }
  return outputs;
}

std::vector<float> class_targets(std::span<const int> labels, std::span<const int> rows, int classes,
                                 float smoothing, bool balances) {
  std::vector<double> counts(classes);
  for (const int row : rows) ++counts[labels[row]];
  std::vector<float> targets;
  targets.reserve(labels.size() * classes);
  for (const int label : labels) {
    const double weight =
        balances && counts[label] > 0 ? static_cast<double>(rows.size()) / (classes * counts[label]) : 1;
    for (int other = 0; other < classes; ++other)
      targets.push_back(
          static_cast<float>(weight * (smoothing / classes + (other == label ? 1 - smoothing : 0))));
  }
  return targets;
}

}  // namespace motesmith
