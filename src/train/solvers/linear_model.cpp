#include "train/solvers/linear_model.h"

#include <Eigen/Dense>
#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/cancel.h"
#include "base/random.h"
#include "train/labelled_rows.h"
#include "train/solvers/gram.h"

namespace motesmith {
namespace {

using Eigen::MatrixXf;
using Eigen::VectorXf;
using Indices = std::vector<int>;

// The penalty is chosen on about this many rows. The best one hardly depends on their number.
constexpr size_t kMostTuningRows = 384;
// Penalties are powers of this step, times a row's mean squared length. Floats allow no smaller ones.
constexpr float kPenaltyStep = 3.16F;
constexpr int kLeastPenaltyPower = -6, kFirstPenaltyPower = -2, kMostPenaltyPower = 3;
// The temperature is fitted as if this share of the labels were wrong, so that it stays finite.
constexpr float kLabelNoise = 0.005F;

// Rows that are centred on their weighted mean, and multiplied by the roots of their weights.
struct Centred {
  // `shares` scale the weights of a classifier's rows, unless there are none.
  Centred(const LinearProblem& problem, const Indices& rows, const VectorXf& shares = {}) {
    const auto all = static_cast<Eigen::Index>(problem.inputs.size() / problem.width);
    x = Eigen::Map<const RowMatrix>(problem.inputs.data(), all, problem.width)(rows, Eigen::all);
    y = Eigen::Map<const RowMatrix>(problem.targets.data(), all, problem.outputs)(rows, Eigen::all);
    VectorXf weights = VectorXf::Ones(x.rows());
    if (problem.has_classes) {
      weights = y.rowwise().sum();
      y.array().colwise() /= weights.array();
      if (shares.size() > 0) weights.array() *= shares.array();
      weights /= weights.mean();
    }
    roots = weights.cwiseSqrt();
    x_mean = weights.transpose() * x / weights.sum();
    y_mean = weights.transpose() * y / weights.sum();
    x = roots.asDiagonal() * (x.rowwise() - x_mean);
    y = roots.asDiagonal() * (y.rowwise() - y_mean);
  }

  RowMatrix x;
  MatrixXf y;
  VectorXf roots;
  Eigen::RowVectorXf x_mean, y_mean;
};

int class_of(const LinearProblem& problem, int row) {
  const auto target = problem.targets.subspan(size_t{1} * row * problem.outputs, problem.outputs);
  return problem.has_classes ? static_cast<int>(std::ranges::max_element(target) - target.begin()) : 0;
}

// Draws the rows on which the penalty and the temperature are chosen. A rare class gets more than its share,
// with less weight for each, or else the scale of the logits would vary widely from one fit to the next.
std::pair<Indices, VectorXf> tuning_rows(const LinearProblem& problem) {
  Indices order(problem.groups.size());
  std::iota(order.begin(), order.end(), 0);
  // An even sample could fall in step with labels that alternate.
  Random(0).shuffle(order);
  const size_t drawn = std::min(order.size(), kMostTuningRows);
  const size_t fewest = problem.has_classes ? kMostTuningRows / 3 / problem.outputs : 0;
  std::vector<size_t> taken(problem.outputs), sizes(problem.outputs);
  std::vector<bool> is_added_to(problem.outputs);
  Indices chosen;
  for (size_t i = 0; i < order.size(); ++i) {
    const int label = class_of(problem, order[i]);
    ++sizes[label];
    if (i >= drawn && taken[label] >= fewest) continue;
    chosen.push_back(order[i]);
    ++taken[label];
    is_added_to[label] = i >= drawn;
  }
  std::ranges::sort(chosen);
  VectorXf shares = VectorXf::Ones(std::ssize(chosen));
  for (int i = 0; i < shares.size(); ++i) {
    if (const int label = class_of(problem, chosen[i]); is_added_to[label])
      shares[i] = static_cast<float>(sizes[label] * drawn) / static_cast<float>(order.size() * taken[label]);
  }
  return {chosen, shares};
}

// Returns the sets of rows to leave out. A class that lies in one group could not be learned without it, so
// that group's rows of the class are halved. A lone row is never left out.
std::vector<Indices> sets_to_leave_out(const LinearProblem& problem, const Indices& rows) {
  std::map<int, Indices> by_class, by_group;
  for (int i = 0; i < std::ssize(rows); ++i) {
    by_class[class_of(problem, rows[i])].push_back(i);
  }
  std::vector<Indices> sets;
  for (const auto& entry : by_class) {
    const Indices& own = entry.second;
    const auto group_of = [&](int i) { return problem.groups[rows[i]]; };
    if (std::ranges::count(own, group_of(own[0]), group_of) < std::ssize(own)) {
      for (const int i : own) by_group[group_of(i)].push_back(i);
    } else if (own.size() > 1) {
      sets.emplace_back(own.begin(), own.begin() + std::ssize(own) / 2);
      sets.emplace_back(own.begin() + std::ssize(own) / 2, own.end());
    }
  }
  for (const auto& [group, own] : by_group) sets.push_back(own);
  return sets;
}

// Gives each set's errors under the fit to all other rows, from one factorisation. With P the inverse of the
// penalised Gram matrix, less its part along the intercept, they are inverse(P[set, set]) * (P * y)[set].
MatrixXf left_out_errors(const Centred& rows, MatrixXf gram, float penalty,
                         const std::vector<Indices>& sets) {
  gram.diagonal().array() += penalty;
  const Eigen::LLT<Eigen::Ref<MatrixXf>> factors(gram);
  MatrixXf root = MatrixXf::Identity(gram.rows(), gram.rows());
  factors.matrixL().solveInPlace(root);
  const VectorXf intercept = (root * rows.roots).normalized();
  root -= intercept * (intercept.transpose() * root);
  const MatrixXf duals = root.transpose() * (root * rows.y);
  MatrixXf errors = MatrixXf::Zero(duals.rows(), duals.cols());
  for (const Indices& set : sets) {
    const MatrixXf columns = root(Eigen::all, set), own = duals(set, Eigen::all);
    errors(set, Eigen::all) = MatrixXf((columns.transpose() * columns).ldlt().solve(own));
  }
  return errors;
}

struct Tuning {
  float penalty_share = 1;  // of a row's mean squared length
  // These have a row for each that was left out.
  MatrixXf predictions, truths;
  VectorXf weights;
};

float mean_square(const RowMatrix& x) { return std::max(x.rowwise().squaredNorm().mean(), 1e-6F); }

Tuning tuned(const LinearProblem& problem, const std::stop_token& cancel) {
  const auto [chosen, shares] = tuning_rows(problem);
  const Centred rows(problem, chosen, shares);
  const MatrixXf gram = row_products(rows.x, cancel);
  const std::vector<Indices> sets = sets_to_leave_out(problem, chosen);
  const auto share_at = [](int power) { return std::pow(kPenaltyStep, static_cast<float>(power)); };
  const float unit = mean_square(rows.x);
  int power = kFirstPenaltyPower;
  MatrixXf errors = left_out_errors(rows, gram, unit * share_at(power), sets);
  for (const int step : {1, -1}) {
    for (; power + step >= kLeastPenaltyPower && power + step <= kMostPenaltyPower; power += step) {
      throw_if_cancelled(cancel);
      const MatrixXf next = left_out_errors(rows, gram, unit * share_at(power + step), sets);
      if (!(next.squaredNorm() < errors.squaredNorm())) break;
      errors = next;
    }
    if (power != kFirstPenaltyPower) break;
  }
  Indices left_out;
  for (const Indices& set : sets) std::ranges::copy(set, std::back_inserter(left_out));
  const auto unweighted = [&](const MatrixXf& y) -> MatrixXf {
    return MatrixXf((rows.roots.cwiseInverse().asDiagonal() * y).rowwise() + rows.y_mean)(left_out,
                                                                                          Eigen::all);
  };
  return {share_at(power), unweighted(rows.y - errors), unweighted(rows.y), rows.roots(left_out).cwiseAbs2()};
}

// It works with the rows or the columns, whichever are fewer.
MatrixXf ridge_weights(const RowMatrix& x, const MatrixXf& y, float penalty_share,
                       const std::stop_token& cancel) {
  const bool is_wide = x.cols() > x.rows();
  MatrixXf gram = is_wide ? row_products(x, cancel) : column_products(x, cancel);
  // A float's rounding grows with the number of rows, and must stay below the penalty.
  gram.diagonal().array() += std::max(penalty_share * mean_square(x), 1e-6F * gram.trace());
  const Eigen::LLT<Eigen::Ref<MatrixXf>> factors(gram);
  if (is_wide) return x.transpose() * MatrixXf(factors.solve(y));
  return factors.solve(MatrixXf(x.transpose() * y));
}

// Drops the half of the blocks with the least weights, and fits again, until few enough are left.
MatrixXf pruned_weights(const Centred& rows, const LinearOptions& options, float penalty_share,
                        const std::stop_token& cancel) {
  MatrixXf weights = ridge_weights(rows.x, rows.y, penalty_share, cancel);
  Indices blocks(rows.x.cols() / options.block);
  std::iota(blocks.begin(), blocks.end(), 0);
  while (options.kept_blocks > 0 && std::ssize(blocks) > options.kept_blocks) {
    const VectorXf squares = weights.rowwise().squaredNorm();
    std::ranges::stable_sort(blocks, std::greater(), [&](int block) {
      return squares.segment(block * options.block, options.block).sum();
    });
    blocks.resize(std::max<size_t>(options.kept_blocks, blocks.size() / 2));
    std::ranges::sort(blocks);
    Indices columns;
    for (const int block : blocks) {
      for (int i = 0; i < options.block; ++i) columns.push_back(block * options.block + i);
    }
    weights.setZero();
    weights(columns, Eigen::all) = ridge_weights(rows.x(Eigen::all, columns), rows.y, penalty_share, cancel);
  }
  return weights;
}

// Logits are outputs * mixing + offsets.
struct OutputMap {
  MatrixXf mixing;
  Eigen::RowVectorXf offsets;
};

// Penalised discriminant analysis is a linear map of the ridge regression on the classes (Hastie, Buja and
// Tibshirani, 1995). Woodbury's identity takes the scatter between the classes out of the total.
OutputMap discriminant_map(const Centred& rows, const MatrixXf& weights) {
  const float total = rows.roots.squaredNorm();
  const Eigen::VectorXd inverse_sizes =
      (total * rows.y_mean.transpose()).cwiseMax(1e-6F).cwiseInverse().cast<double>();
  // Each row is the mean of one class's centred outputs.
  const Eigen::MatrixXd means =
      inverse_sizes.asDiagonal() * (rows.y.transpose() * (rows.x * weights)).cast<double>();
  const Eigen::MatrixXd within =
      1.0001 * Eigen::MatrixXd::Identity(means.rows(), means.rows()) - means.transpose();
  const Eigen::MatrixXd mixing = total * (inverse_sizes.asDiagonal() * within.inverse());
  const Eigen::RowVectorXf priors = rows.y_mean.cwiseMax(1e-6F).array().log();
  return {mixing.cast<float>(), priors - rows.y_mean * mixing.cast<float>() -
                                    0.5F * (means * mixing).diagonal().transpose().cast<float>()};
}

// Returns the factor for the logits that gives the left-out rows the least cross-entropy.
float inverse_temperature(const Tuning& tuning, const OutputMap& map) {
  if (tuning.truths.rows() == 0) return 1;
  MatrixXf logits = (tuning.predictions * map.mixing).rowwise() + map.offsets;
  logits.colwise() -= VectorXf(logits.rowwise().maxCoeff());
  const MatrixXf truths =
      (1 - kLabelNoise) * tuning.truths.array() + kLabelNoise / static_cast<float>(logits.cols());
  const VectorXf of_truth = logits.cwiseProduct(truths).rowwise().sum();
  const float unit = 1 / std::max(-logits.mean(), 1e-6F);
  std::pair<float, float> best{INFINITY, 1};
  for (int step = -6; step <= 18; ++step) {
    const float factor = unit * std::exp2(static_cast<float>(step) / 3);
    const VectorXf totals = (factor * logits).array().max(-30).exp().rowwise().sum().log();
    best = std::min(best, {tuning.weights.dot(totals - factor * of_truth), factor});
  }
  return best.second;
}

// Makes each flag of each row an example of two classes, false and true.
Tuning as_two_classes(const Tuning& tuning) {
  const auto both = [](const MatrixXf& flags) {
    MatrixXf classes(flags.size(), 2);
    classes << 1 - flags.reshaped().array(), flags.reshaped().array();
    return classes;
  };
  return {tuning.penalty_share, both(tuning.predictions), both(tuning.truths),
          VectorXf::Ones(tuning.truths.size())};
}

OutputMap identity_map(int outputs) {
  return {MatrixXf::Identity(outputs, outputs), Eigen::RowVectorXf::Zero(outputs)};
}

}  // namespace

LinearModel fit_linear(const LinearProblem& problem, const LinearOptions& options,
                       const std::stop_token& cancel) {
  const Tuning tuning = tuned(problem, cancel);
  Indices all(problem.inputs.size() / problem.width);
  std::iota(all.begin(), all.end(), 0);
  const Centred rows(problem, all);
  MatrixXf weights = pruned_weights(rows, options, tuning.penalty_share, cancel);
  Eigen::RowVectorXf biases = rows.y_mean - rows.x_mean * weights;
  if (problem.has_classes) {
    const OutputMap map =
        options.is_discriminant ? discriminant_map(rows, weights) : identity_map(problem.outputs);
    const float factor = inverse_temperature(tuning, map);
    weights = factor * weights * map.mixing;
    biases = factor * (biases * map.mixing + map.offsets);
  } else if (problem.has_flags) {
    const float factor = 2 * inverse_temperature(as_two_classes(tuning), identity_map(2));
    weights *= factor;
    biases = factor * (biases.array() - 0.5F);
  }
  if (!weights.allFinite() || !biases.allFinite()) throw Diverged();
  const RowMatrix by_input = weights;
  return {{by_input.data(), by_input.data() + by_input.size()}, {biases.begin(), biases.end()}};
}

double linear_work(int rows, int width, const LinearOptions& options) {
  // Eigen's factorisations, and passes over the rows, are this much slower than training's products.
  constexpr double kFactoring = 6, kPassing = 150, kPenaltiesTried = 4;
  const double least = std::min(rows, width), tuning = std::min<double>(rows, kMostTuningRows);
  const double solving = (least / 2 + kPassing) * rows * width + kFactoring * std::pow(least, 3) / 6;
  return solving * (options.kept_blocks > 0 ? 2 : 1) +
         tuning * tuning * (width / 2.0 + kPenaltiesTried * kFactoring * tuning);
}

}  // namespace motesmith
