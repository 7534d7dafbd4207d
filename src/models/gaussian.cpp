#include <cmath>
#include <numeric>

#include "models/backbone.h"
#include "train/solvers/components.h"

namespace motesmith {
namespace {

// The residual variance has a floor, so that rounding errors in a direction with no variance do not decide
// the score.
constexpr double kLeastResidual = 0.01;

std::vector<Setting> gaussian_settings(Medium /*medium*/) {
  return {counted("model.components", {0, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128}, 16, 0, 256)};
}

// Subtracts part of each principal component from x, so that what remains is whitened, and returns its mean
// square.
Value whitened_error(const Value& x, const Value& mean, const Value& directions, const Value& shrunk) {
  const Value flat = ops::flatten(x);
  if (!directions) return named(ops::squared_error(flat, mean), "error");
  const Value centred = named(ops::subtract(flat, mean), "centre");
  const Value along =
      named(ops::dense(centred, directions, ops::zeros({directions->type.channels()})), "components");
  const Value explained = named(ops::dense(along, shrunk, ops::zeros({x->type.count()})), "explained");
  return named(ops::squared_error(explained, centred), "error");
}

Value fit_gaussian(const Value& x, const SolverData& solver_data, int count) {
  const int width = x->type.count(), rows = static_cast<int>(solver_data.inputs.size()) / width;
  std::vector<float> means(width), centred(solver_data.inputs.begin(), solver_data.inputs.end());
  for (size_t i = 0; i < centred.size(); ++i) means[i % width] += centred[i] / static_cast<float>(rows);
  for (size_t i = 0; i < centred.size(); ++i) centred[i] -= means[i % width];
  const Value mean = ops::constant(Tensor::of(means), "means");
  if (count == 0) return whitened_error(x, mean, nullptr, nullptr);

  const Components found = principal_components(centred, width, count, solver_data.cancel);
  const double explained = std::reduce(found.variances.begin(), found.variances.end());
  const double residual = std::max((found.total_variance - explained) / (width - count), kLeastResidual);
  std::vector<float> shrunk(found.directions.size());
  for (int k = 0; k < count; ++k) {
    const auto share = static_cast<float>(1 - std::sqrt(residual / std::max(found.variances[k], residual)));
    for (int i = 0; i < width; ++i) shrunk[k * width + i] = share * found.directions[i * count + k];
  }
  return whitened_error(x, mean, ops::parameter("directions", Tensor::of(found.directions, {width, count})),
                        ops::parameter("shrunk", Tensor::of(shrunk, {count, width})));
}

// The score is the squared Mahalanobis distance, up to a factor, under a covariance of some principal
// components and one variance for all other directions. With all the components but one, that is the full
// covariance.
Value build_gaussian(const Value& x, const Point& point, Layers& layers) {
  const int width = x->type.count(), count = std::min(integer_at(point, "model.components"), width - 1);
  Model& model = layers.model();
  model.solve = [count](const Value& input, const SolverData& solver_data) {
    return fit_gaussian(input, solver_data, count);
  };
  model.solving_work = [=](int rows) { return 1.0 * kComponentPasses * rows * width * (count + 1); };
  model.is_closed_form = true;
  const Value mean = ops::constant(*layers.draw("", {width}, 1)->data, "means");
  if (count == 0) return whitened_error(x, mean, nullptr, nullptr);
  const Value directions = layers.draw_weights("directions", {width, count});
  return whitened_error(x, mean, directions, layers.draw_weights("shrunk", {count, width}));
}

}  // namespace

extern const Backbone kGaussian{"gaussian", gaussian_settings, build_gaussian, kAllMedia, true, true};

}  // namespace motesmith
