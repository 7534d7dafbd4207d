#include "graph/kernels.h"
#include "models/backbone.h"
#include "train/solvers/forest.h"

namespace motesmith {
namespace {

// Standardised features lie within 5 standard deviations.
const Quantization kTreeQuantization{{5.0F / 127}, 0};

template <bool boosted>
std::vector<Setting> tree_settings(Medium /*medium*/) {
  std::vector<Setting> settings{
      counted("model.trees", {4, 8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512}, 32, 1, 1024),
      counted("model.leaves", {4, 8, 16, 32, 64, 128, 256}, 32, 2, 1024),
      {{"model.feature_share", reals({0.05, 0.1, 0.2, 0.4, 1})}, RealRange{1e-3, 1}, 0.2}};
  if (boosted)
    settings.push_back({{"model.shrinkage", reals({0.05, 0.1, 0.2, 0.4})}, RealRange{1e-3, 1}, 0.2});
  return settings;
}

template <bool boosted>
Value build_trees(const Value& x, const Point& point, Layers& layers) {
  const TreeOptions options{.boosted = boosted,
                            .trees = integer_at(point, "model.trees"),
                            .leaves = integer_at(point, "model.leaves"),
                            .feature_share = real_at(point, "model.feature_share"),
                            .shrinkage = boosted ? real_at(point, "model.shrinkage") : 1,
                            .seed = layers.seed()};
  const int features = x->type.count(), outputs = layers.output_count();
  const bool classes = layers.target_type() == TargetType::classes;
  const auto levels_of = [](const Value& input) {
    return named(ops::quantize(ops::flatten(input), kTreeQuantization), "quantize");
  };
  Model& model = layers.model();
  model.solve = [=](const Value& input, const SolverData& solver_data) {
    std::vector<int8_t> rows(solver_data.inputs.size());
    ms_quantize(solver_data.inputs.data(), static_cast<int>(rows.size()), kTreeQuantization.scale(), 0,
                rows.data());
    return named(grow_trees(levels_of(input), {features, outputs, rows, solver_data.targets, classes},
                            options, solver_data.cancel),
                 "trees");
  };
  model.solving_work = [=](int rows) { return growing_work(rows, features, outputs, options); };
  model.is_sized_by_training = true;
  model.likely_growth_bytes =
      int64_t{options.trees} * options.leaves * (classes ? 4 : 3 + outputs) + outputs * 64;
  return named(least_trees(levels_of(x), outputs, classes, options), "trees");
}

}  // namespace

extern const Backbone kForest{
    "forest", tree_settings<false>, build_trees<false>, {Medium::signal, Medium::table}, false, true};
extern const Backbone kBoosted{
    "boosted", tree_settings<true>, build_trees<true>, {Medium::signal, Medium::table}, false, true};

}  // namespace motesmith
