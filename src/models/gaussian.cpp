#include <cmath>
#include <numeric>

#include "models/backbone.h"
#include "ops/rules/symbolic.h"
#include "train/solvers/clusters.h"
#include "train/solvers/components.h"

namespace motesmith {
namespace {

// The residual variance has a floor, so that rounding errors in a direction with no variance do not decide
// the score.
constexpr double kLeastResidual = 0.01;

std::vector<Setting> gaussian_settings(Medium /*medium*/) {
  return {counted("model.components", {0, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128}, 16, 0, 256),
          counted("model.clusters", {1, 4, 8, 16, 32}, 1, 1, 256)};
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

// Subtracts from x the nearest of the centres, which are rows. That one has the largest x * centre -
// |centre|² / 2.
Value less_nearest(const Value& x, const std::vector<float>& centres) {
  const int width = x->type.count(), count = static_cast<int>(centres.size()) / width;
  std::vector<float> by_input(centres.size()), biases(count);
  for (size_t i = 0; i < centres.size(); ++i) {
    by_input[i % width * count + i / width] = centres[i];
    biases[i / width] -= centres[i] * centres[i] / 2;
  }
  const Value flat = ops::flatten(x);
  const Value nearness =
      named(ops::dense(flat, ops::parameter("centres", Tensor::of(by_input, {width, count})),
                       ops::parameter("centre_sizes", Tensor::of(biases))),
            "nearness");
  const Value nearest = named(
      ops::dense(ops::one_hot(nearness), ops::parameter("centre_rows", Tensor::of(centres, {count, width})),
                 ops::zeros({width})),
      "nearest");
  return named(ops::subtract(flat, nearest), "within_cluster");
}

Value fit_gaussian(Value x, const SolverData& solver_data, int count, int clusters) {
  const int width = x->type.count(), rows = static_cast<int>(solver_data.inputs.size()) / width;
  std::vector<float> means(width), centred(solver_data.inputs.begin(), solver_data.inputs.end());
  if (clusters > 1) {
    const Clusters found = k_means(centred, width, clusters, solver_data.cancel);
    for (size_t i = 0; i < centred.size(); ++i)
      centred[i] -= found.centres[found.of_row[i / width] * width + i % width];
    x = less_nearest(x, found.centres);
  }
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
// covariance. With several clusters, it is the distance from the nearest one's centre.
Value build_gaussian(const Value& given, const Point& point, Layers& layers) {
  const int width = given->type.count(), count = std::min(integer_at(point, "model.components"), width - 1);
  const int clusters = point.contains("model.clusters") ? integer_at(point, "model.clusters") : 1;
  Model& model = layers.model();
  model.solve = [=](const Value& input, const SolverData& solver_data) {
    return fit_gaussian(input, solver_data, count, clusters);
  };
  model.solving_work = [=](int rows) { return 1.0 * kComponentPasses * rows * width * (count + clusters); };
  model.is_closed_form = true;
  const Value x =
      clusters == 1
          ? given
          : less_nearest(given, from_bytes<float>(layers.draw("", {clusters, width}, 1)->data->bytes));
  const Value mean = ops::constant(*layers.draw("", {width}, 1)->data, "means");
  if (count == 0) return whitened_error(x, mean, nullptr, nullptr);
  const Value directions = layers.draw_weights("directions", {width, count});
  return whitened_error(x, mean, directions, layers.draw_weights("shrunk", {count, width}));
}

}  // namespace

extern const Backbone kGaussian{"gaussian", gaussian_settings, build_gaussian, kAllMedia, true, true};

}  // namespace motesmith
