#include "search/surrogates/hypervolume_improvement.h"

#include <array>

#include "search/pareto.h"
#include "search/surrogates/normal.h"

namespace motesmith {
namespace {

constexpr int kRays = 24;
// Each ray is integrated over intervals with these edges, measured from where it leaves the front.
constexpr std::array kStretches{0.0, 0.04, 0.2, 0.8};
// The corner lies this far below the front, so that extending the front's ends counts too.
constexpr double kCornerMargin = 0.25;

}  // namespace

HypervolumeImprovement::HypervolumeImprovement(std::vector<Posterior> objectives,
                                               const Eigen::MatrixXd& reached, Random& random)
    : objectives_(std::move(objectives)),
      marks_(objectives_.size(), kRays * (kStretches.size() - 1)),
      log_shares_(marks_.cols()) {
  Eigen::ArrayXXd means(marks_.rows(), reached.cols());
  for (int k = 0; k < means.rows(); ++k) means.row(k) = objectives_[k].process.mean(reached);
  std::vector<Gains> gains;
  for (const auto& column : means.colwise()) gains.emplace_back(column.begin(), column.end());
  members_ = non_dominated(gains);
  const Eigen::ArrayXd corner = means(Eigen::all, members_).rowwise().minCoeff() - kCornerMargin;
  const Eigen::ArrayXXd front = means(Eigen::all, members_).colwise() - corner;

  const auto dimensions = static_cast<double>(corner.size());
  for (int mark = 0; mark < marks_.cols();) {
    Eigen::ArrayXd ray(corner.size());
    for (double& part : ray) part = std::abs(random.normal()) + 1e-6;
    ray /= ray.matrix().norm();
    const double edge = (front.colwise() / ray).colwise().minCoeff().maxCoeff();
    for (size_t i = 1; i < kStretches.size(); ++i, ++mark) {
      const double from = edge + kStretches[i - 1], to = edge + kStretches[i];
      marks_.col(mark) = corner + (from + to) / 2 * ray;
      log_shares_[mark] = std::log(std::pow(to, dimensions) - std::pow(from, dimensions));
    }
  }
}

Eigen::ArrayXd HypervolumeImprovement::log_gain(const Eigen::MatrixXd& points) const {
  Eigen::ArrayXXd terms = log_shares_.transpose().replicate(points.cols(), 1);
  for (int k = 0; k < marks_.rows(); ++k) {
    const auto [mean, std_dev] = objectives_[k].process.predict(points);
    for (int mark = 0; mark < marks_.cols(); ++mark)
      terms.col(mark) += ((mean - marks_(k, mark)) / std_dev).unaryExpr(&log_normal_cdf);
  }
  const Eigen::ArrayXd largest = terms.rowwise().maxCoeff();
  return largest + (terms.colwise() - largest).exp().rowwise().sum().log();
}

}  // namespace motesmith
