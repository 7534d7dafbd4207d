#include "train/solvers/clusters.h"

#include <Eigen/Dense>

#include "base/cancel.h"
#include "train/solvers/gram.h"

namespace motesmith {

Clusters k_means(std::span<const float> rows, int width, int count, const std::stop_token& cancel) {
  constexpr int kRounds = 10;
  const Eigen::Map<const RowMatrix> x(rows.data(), std::ssize(rows) / width, width);
  Clusters found{std::vector<float>(size_t{1} * count * width), std::vector<int>(x.rows())};
  Eigen::Map<RowMatrix> centres(found.centres.data(), count, width);
  for (int k = 0; k < count; ++k) centres.row(k) = x.row((2 * k + 1) * x.rows() / (2 * count));
  for (int round = 0;; ++round) {
    throw_if_cancelled(cancel);
    RowMatrix nearness = x * centres.transpose(), sums = RowMatrix::Zero(count, width);
    nearness.rowwise() -= centres.rowwise().squaredNorm().transpose() / 2;
    std::vector<float> sizes(count);
    for (int row = 0; row < x.rows(); ++row) {
      int& nearest = found.of_row[row];
      nearness.row(row).maxCoeff(&nearest);
      sums.row(nearest) += x.row(row);
      ++sizes[nearest];
    }
    if (round == kRounds) return found;
    for (int k = 0; k < count; ++k) {
      if (sizes[k] > 0) centres.row(k) = sums.row(k) / sizes[k];
    }
  }
}

}  // namespace motesmith
