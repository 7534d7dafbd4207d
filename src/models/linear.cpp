#include <cmath>

#include "models/backbone.h"
#include "ops/features/random_kernels.h"
#include "train/solvers/linear_model.h"

namespace motesmith {
namespace {

// Solving takes the cube of the rows or of the inputs, so a wide model gets copies only up to this many rows.
constexpr size_t kMostWideRows = 1200;
constexpr size_t kMostLinearVariants = 8;

std::vector<Setting> linear_settings(Medium /*medium*/) {
  return {{{"model.kept_share", reals({0.25, 0.5, 1})}, RealRange{0.01, 1}, 1.0}};
}

Value linear_layer(const Value& x, const LinearModel& model) {
  const auto outputs = static_cast<int>(model.biases.size());
  return named(
      ops::dense(ops::flatten(x),
                 ops::parameter("logits_weights", Tensor::of(model.weights, {x->type.count(), outputs})),
                 ops::parameter("logits_bias", Tensor::of(model.biases))),
      "logits");
}

// It has as many inputs left as the trained model will, spread evenly.
LinearModel untrained_linear(int width, const LinearOptions& options, Layers& layers) {
  const int outputs = layers.output_count(), blocks = width / options.block;
  const Value drawn = layers.draw_weights("", {width, outputs});
  LinearModel model{from_bytes<float>(drawn->data->bytes),
                    from_bytes<float>(layers.draw("", {outputs}, 0.1)->data->bytes)};
  for (int block = 0; options.kept_blocks > 0 && block < blocks; ++block) {
    if (int64_t{block} * options.kept_blocks % blocks >= options.kept_blocks)
      std::fill_n(&model.weights[size_t{1} * block * options.block * outputs], options.block * outputs, 0.0F);
  }
  return model;
}

template <bool is_discriminant>
Value build_linear(const Value& x, const Point& point, Layers& layers) {
  const int width = x->type.count(), outputs = layers.output_count();
  // A random kernel's work is saved only if all its features go.
  LinearOptions options{.is_discriminant = is_discriminant,
                        .block = point.contains("features.kernels") ? MS_KERNEL_FEATURES : 1};
  if (const float share = real_at(point, "model.kept_share"); share < 1)
    options.kept_blocks =
        static_cast<int>(std::ceil(share * static_cast<float>(width) / static_cast<float>(options.block)));
  const bool has_classes = layers.target_type() == TargetType::classes,
             has_flags = layers.target_type() == TargetType::flags;
  Model& model = layers.model();
  model.solve = [=](const Value& input, const SolverData& given) {
    return linear_layer(
        input, fit_linear({width, outputs, given.inputs, given.targets, given.units, has_classes, has_flags},
                          options, given.cancel));
  };
  model.solving_work = [=](int rows) { return linear_work(rows, width, options); };
  model.solved_variants = [width](size_t rows) {
    const size_t most_rows = width > kMostWideRows / 2.0 ? kMostWideRows : 16 * kMostWideRows;
    return static_cast<int>(std::clamp<size_t>(most_rows / rows, 2, kMostLinearVariants));
  };
  model.is_closed_form = true;
  return linear_layer(x, untrained_linear(width, options, layers));
}

const std::vector<Medium> kLinearMedia{Medium::signal, Medium::audio, Medium::table};

}  // namespace

extern const Backbone kRidge{"ridge", linear_settings, build_linear<false>, kLinearMedia, false, true};
extern const Backbone kDiscriminant{"discriminant", linear_settings, build_linear<true>,
                                    kLinearMedia,   false,           true};

}  // namespace motesmith
