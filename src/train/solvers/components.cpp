#include "train/solvers/components.h"

#include <cmath>

#include "base/cancel.h"
#include "base/random.h"
#include "simd/gemm.h"

namespace motesmith {
namespace {

// Orthonormalises the columns by Gram-Schmidt.
void orthonormalize(std::vector<float>& matrix, int width, int count) {
  const auto dot = [&](int a, int b) {
    double sum = 0;
    for (int i = 0; i < width; ++i) sum += double{matrix[i * count + a]} * matrix[i * count + b];
    return sum;
  };
  for (int column = 0; column < count; ++column) {
    const double before = dot(column, column);
    for (int earlier = 0; earlier < column; ++earlier) {
      const auto share = static_cast<float>(dot(column, earlier));
      for (int i = 0; i < width; ++i) matrix[i * count + column] -= share * matrix[i * count + earlier];
    }
    // If the earlier columns span this one, what is left of it is only rounding error.
    const double left = dot(column, column), gain = left > 1e-8 * before ? 1 / std::sqrt(left) : 0;
    for (int i = 0; i < width; ++i) matrix[i * count + column] *= static_cast<float>(gain);
  }
}

}  // namespace

// This uses subspace iteration, which never forms the covariance matrix.
Components principal_components(std::span<const float> rows, int width, int count,
                                const std::stop_token& cancel) {
  const int length = static_cast<int>(rows.size()) / width;
  std::vector<float> directions(width * count + kVectorSlack), scores(length * count + kVectorSlack);
  Random random(0);
  for (float& value : directions) value = static_cast<float>(random.normal());
  Gemm::Description product = plain_product(length, width, count);
  const Gemm project(product);
  std::swap(product.rows, product.steps);
  const Gemm gather(product);
  for (int pass = 0; pass < kComponentPasses; pass += 2) {
    throw_if_cancelled(cancel);
    project.run(rows.data(), directions.data(), nullptr, scores.data());
    gather.run(rows.data(), scores.data(), nullptr, directions.data());
    orthonormalize(directions, width, count);
  }
  project.run(rows.data(), directions.data(), nullptr, scores.data());
  directions.resize(static_cast<size_t>(width) * count);
  Components components{directions, std::vector<double>(count)};
  for (int i = 0; i < length * count; ++i)
    components.variances[i % count] += double{scores[i]} * scores[i] / length;
  for (const float value : rows) components.total_variance += double{value} * value / length;
  return components;
}

}  // namespace motesmith
