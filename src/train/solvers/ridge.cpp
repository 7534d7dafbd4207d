#include "train/solvers/ridge.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace motesmith {
namespace {

constexpr size_t kRidgeFolds = 4;
// These penalties are for each row, on standardised inputs.
constexpr std::array kRidgePenalties{1e-7, 1e-4, 1e-3, 1e-2, 0.1, 1.0};

// This holds the sums of the products of every two columns, in the lower triangle of a square.
using Gram = std::vector<double>;

// Regresses each of the other columns on the first `unknowns`, by Cholesky's method. The first column is the
// bias.
std::vector<std::vector<double>> ridge_solutions(Gram gram, size_t size, size_t unknowns, double penalty) {
  const double ridge = penalty * gram[0];
  for (size_t i = 0; i < size; ++i) {
    double* row = &gram[i * size];
    for (size_t j = 0; j <= std::min(i, unknowns - 1); ++j) {
      const double rest = row[j] - std::transform_reduce(row, row + j, &gram[j * size], 0.0);
      row[j] = i == j ? std::sqrt(std::max(rest, 0.0) + (i > 0 ? ridge : 0)) : rest / gram[j * size + j];
    }
  }
  std::vector<std::vector<double>> solutions;
  for (size_t target = unknowns; target < size; ++target) {
    std::vector<double>& x = solutions.emplace_back(&gram[target * size], &gram[target * size] + unknowns);
    for (size_t i = unknowns; i-- > 0;) {
      x[i] /= gram[i * size + i];
      for (size_t j = 0; j < i; ++j) x[j] -= gram[i * size + j] * x[i];
    }
  }
  return solutions;
}

// Each row has a 1, the inputs and the targets. All columns but the first are standardised.
struct RidgeTable {
  RidgeTable(std::span<const float> inputs, size_t width, std::span<const double> targets, size_t outputs)
      : rows(inputs.size() / width), unknowns(1 + width), size(unknowns + outputs), means(size), gains(size) {
    for (size_t row = 0; row < rows; ++row) {
      cells.push_back(1);
      std::ranges::copy(inputs.subspan(row * width, width), std::back_inserter(cells));
      std::ranges::copy(targets.subspan(row * outputs, outputs), std::back_inserter(cells));
    }
    for (size_t column = 1; column < size; ++column) {
      double squares = 0;
      for (size_t at = column; at < cells.size(); at += size) means[column] += cells[at];
      means[column] /= static_cast<double>(rows);
      for (size_t at = column; at < cells.size(); at += size)
        squares += std::pow(cells[at] -= means[column], 2);
      gains[column] = squares > 1e-60 ? std::sqrt(static_cast<double>(rows) / squares) : 0;
      for (size_t at = column; at < cells.size(); at += size) cells[at] *= gains[column];
    }
  }

  size_t fold_start(size_t fold) const { return fold * rows / kRidgeFolds; }

  Gram gram_of(size_t fold) const {
    Gram gram(size * size);
    for (size_t row = fold_start(fold); row < fold_start(fold + 1); ++row) {
      const double* x = &cells[row * size];
      for (size_t i = 0; i < size; ++i) {
        for (size_t j = 0; j <= i; ++j) gram[i * size + j] += x[i] * x[j];
      }
    }
    return gram;
  }

  double squared_error(size_t fold, const std::vector<double>& solution, size_t output) const {
    double sum = 0;
    for (size_t row = fold_start(fold); row < fold_start(fold + 1); ++row) {
      const double* x = &cells[row * size];
      sum += std::pow(std::transform_reduce(x, x + unknowns, solution.begin(), -x[unknowns + output]), 2);
    }
    return sum;
  }

  LinearFit in_own_units(const std::vector<double>& solution, size_t output) const {
    const double gain = gains[unknowns + output], unit = gain > 0 ? 1 / gain : 0;
    LinearFit fit{.bias = means[unknowns + output] + unit * solution[0]};
    for (size_t i = 1; i < unknowns; ++i)
      fit.bias -= fit.weights.emplace_back(unit * solution[i] * gains[i]) * means[i];
    return fit;
  }

  size_t rows, unknowns, size;
  std::vector<double> cells, means, gains;
};

}  // namespace

std::vector<LinearFit> fit_ridge(std::span<const float> inputs, size_t width, std::span<const double> targets,
                                 size_t outputs) {
  const RidgeTable table(inputs, width, targets, outputs);
  std::array<Gram, kRidgeFolds> others;
  Gram all(table.size * table.size);
  for (size_t fold = 0; fold < kRidgeFolds; ++fold)
    std::ranges::transform(all, others[fold] = table.gram_of(fold), all.begin(), std::plus());
  for (Gram& gram : others) std::ranges::transform(all, gram, gram.begin(), std::minus());

  std::vector<LinearFit> best(outputs, {.weights = std::vector<double>(width), .r2 = -HUGE_VAL});
  for (const double penalty : kRidgePenalties) {
    std::vector<double> r2(outputs, 1);
    for (size_t fold = 0; fold < kRidgeFolds; ++fold) {
      const auto solutions = ridge_solutions(others[fold], table.size, table.unknowns, penalty);
      for (size_t o = 0; o < outputs; ++o)
        r2[o] -= table.squared_error(fold, solutions[o], o) / static_cast<double>(table.rows);
    }
    const auto solutions = ridge_solutions(all, table.size, table.unknowns, penalty);
    for (size_t o = 0; o < outputs; ++o) {
      if (!(r2[o] > best[o].r2)) continue;
      best[o] = table.in_own_units(solutions[o], o);
      best[o].r2 = table.gains[table.unknowns + o] > 0 ? r2[o] : 0;
    }
  }
  return best;
}

}  // namespace motesmith
