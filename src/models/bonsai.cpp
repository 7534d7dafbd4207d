#include <fmt/core.h>

#include "models/backbone.h"

namespace motesmith {
namespace {

// This sets how sharply a node sends an example to one child.
constexpr float kSharpness = 2;

std::vector<Setting> bonsai_settings(Medium /*medium*/) {
  return {dropout_setting(),
          projection_setting(),
          {{"model.depth", IntegerRange{1, 4}}, IntegerRange{0, 7}, int64_t{2}}};
}

// This is Bonsai (Kumar, Goyal and Varma, 2017): one shallow tree on a projection z. Every node adds (W z)
// tanh(V z), weighted by the probability that z reaches it. Branches stay soft on the device, so that it runs
// what was trained.
Value build_bonsai(const Value& x, const Point& point, Layers& layers) {
  const Value z = layers.dense("projection", layers.dropout(x, real_at(point, "model.dropout")),
                               integer_at(point, "model.projection"), false);
  std::vector<Value> chances{ops::constant(Tensor::of<float>({1}))};
  for (int level = 0; level < integer_at(point, "model.depth"); ++level) {
    const Value branches = layers.dense(fmt::format("branches{}", level + 1), z, 1 << level, false);
    const Value left = ops::multiply(ops::logistic(ops::scaled(branches, kSharpness)), chances.back());
    chances.push_back(ops::concat({left, ops::subtract(chances.back(), left)}));
  }
  const Value reached = ops::concat(chances);
  const int nodes = reached->type.count(), outputs = layers.output_count();
  const Value linear = layers.dense("nodes_w", z, outputs * nodes, false);
  const Value votes = ops::multiply(linear, ops::tanh(layers.dense("nodes_v", z, outputs * nodes, false)));
  return named(ops::sum_rows(ops::transpose(ops::multiply(ops::reshape(votes, {outputs, nodes}), reached))),
               "votes");
}

}  // namespace

extern const Backbone kBonsai{"bonsai", bonsai_settings, build_bonsai, {Medium::signal, Medium::table}};

}  // namespace motesmith
