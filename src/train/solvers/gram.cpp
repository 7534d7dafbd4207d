#include "train/solvers/gram.h"

#include "base/cancel.h"
#include "simd/gemm.h"

namespace motesmith {
namespace {

// A panel of the second operand stays in the cache.
constexpr int kPanelDepth = 256, kPanelColumns = 96;

template <class Matrix>
Eigen::MatrixXf products_of_rows(const Matrix& matrix, const std::stop_token& cancel) {
  const auto count = static_cast<int>(matrix.rows()), length = static_cast<int>(matrix.cols());
  Eigen::MatrixXf products = Eigen::MatrixXf::Zero(count, count);
  std::vector<float> a(size_t{kPanelDepth} * count + kVectorSlack),
      b(kPanelDepth * kPanelColumns + kVectorSlack), c(size_t{kPanelColumns} * count + kVectorSlack);
  for (int from = 0; from < length; from += kPanelDepth) {
    throw_if_cancelled(cancel);
    const int depth = std::min(kPanelDepth, length - from);
    Eigen::Map<RowMatrix> slab(a.data(), count, depth);
    slab = matrix.middleCols(from, depth);
    for (int first = 0; first < count; first += kPanelColumns) {
      const int rows = count - first, columns = std::min(kPanelColumns, rows);
      Eigen::Map<RowMatrix>(b.data(), depth, columns) = slab.middleRows(first, columns).transpose();
      Gemm(plain_product(rows, depth, columns)).run(&slab(first, 0), b.data(), nullptr, c.data());
      products.block(first, first, rows, columns) += Eigen::Map<RowMatrix>(c.data(), rows, columns);
    }
  }
  return products;
}

}  // namespace

Eigen::MatrixXf row_products(const RowMatrix& matrix, const std::stop_token& cancel) {
  return products_of_rows(matrix, cancel);
}

Eigen::MatrixXf column_products(const RowMatrix& matrix, const std::stop_token& cancel) {
  return products_of_rows(matrix.transpose(), cancel);
}

}  // namespace motesmith
