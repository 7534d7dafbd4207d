#pragma once

#include <Eigen/Core>
#include <stop_token>

namespace motesmith {

using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// These return the products of every two rows, or of every two columns, in the lower triangle. Eigen's own
// product is built for the oldest processors, and is several times slower than Gemm.
Eigen::MatrixXf row_products(const RowMatrix& matrix, const std::stop_token& cancel);
Eigen::MatrixXf column_products(const RowMatrix& matrix, const std::stop_token& cancel);

}  // namespace motesmith
