#include "search/surrogates/acquisition.h"

#include "search/surrogates/normal.h"

namespace motesmith {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;

// An exponent of 1 would give improvement per unit of work, which hardly ever tries a large model.
constexpr double kWorkExponent = 0.4;
// Failure is a step function, which a smooth model is never sure of, and the score's trend often points over
// the edge. So below a safe probability of success, the utility falls as a high power of that probability. A
// confident score model outweighs any such power, so avoids_failures all but forbids those points.
struct FailurePenalty {
  double safe_chance, power;
};
constexpr FailurePenalty kNoCaution{1, 0}, kFailureCaution{0.75, 16}, kFailureAvoidance{0.92, 1e6};

// Beside a limit, a point that is slightly better and probably over it always promises a little. So each
// miss within the first distance raises the power of the chance of fitting, and none is tried within the
// second.
constexpr double kNearMiss = 0.05, kSameMiss = 0.0015, kPowerForEachMiss = 2;

}  // namespace

ArrayXd Acquisition::utility(const MatrixXd& points, double floor) const {
  ArrayXd utilities = ArrayXd::Zero(points.cols());
  if (score) {
    const auto [mean, std_dev] = score->process.predict(points);
    utilities = std_dev.log() + ((mean - incumbent) / std_dev).unaryExpr(&log_expected_improvement);
    // Where the noise exceeds the uncertainty, a trial teaches little. Without this discount the search
    // would settle on its best point and measure that again and again.
    const ArrayXd share = std_dev.square() / (std_dev.square() + score->process.kernel().noise_variance);
    utilities += (share / (1 + (1 - share).sqrt())).log();
  }
  if (front) utilities = front->log_gain(points);
  if (log_work) utilities -= kWorkExponent * log_work->scale * log_work->process.mean(points);

  ArrayXd powers = ArrayXd::Ones(points.cols());
  for (const auto& miss : misses.colwise()) {
    const ArrayXd distances = (points.colwise() - miss).colwise().norm();
    powers += kPowerForEachMiss * (distances < kNearMiss).cast<double>();
    utilities = (distances < kSameMiss).select(-INFINITY, utilities);
  }
  const auto charge = [&](const Posterior& model, FailurePenalty caution) {
    std::vector<int> open;
    for (int i = 0; i < utilities.size(); ++i) {
      if (utilities[i] > floor) open.push_back(i);
    }
    if (open.empty()) return;
    const ArrayXd log_chance = model.log_chance_below(points(Eigen::all, open), 0);
    utilities(open) +=
        powers(open) * log_chance + caution.power * (log_chance - std::log(caution.safe_chance)).min(0);
  };
  for (const Posterior& log_usage : log_usages) charge(log_usage, kNoCaution);
  if (failure) charge(*failure, avoids_failures ? kFailureAvoidance : kFailureCaution);
  return utilities;
}

ArrayXd Acquisition::log_feasibility(const MatrixXd& points) const {
  ArrayXd sum = ArrayXd::Zero(points.cols());
  for (const Posterior& log_usage : log_usages) sum += log_usage.log_chance_below(points, 0);
  if (failure) sum += failure->log_chance_below(points, 0);
  return sum;
}

}  // namespace motesmith
