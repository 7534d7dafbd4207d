#include "search/least_squares.h"

#include <Eigen/Cholesky>

#include "base/error.h"
#include "search/axis.h"

namespace motesmith {
namespace {

// These are shares of an axis. A long difference steps over the small jumps that a threshold makes.
constexpr double kDifference = 0.04, kLongestMove = 0.3;
constexpr int kMostRetries = 4;
// A fall in the sum of squares that is smaller than this is within the noise.
constexpr double kLeastFall = 0.2;

}  // namespace

Point least_squares(const std::vector<Parameter>& parameters, Point start, int iterations,
                    double prior_spread, const std::function<std::vector<double>(const Point&)>& residuals) {
  const auto count = std::ssize(parameters);
  if (count == 0) return start;
  const auto place_of = [&](const Point& point) {
    Eigen::VectorXd place(count);
    for (int i = 0; i < count; ++i)
      place[i] = Axis(parameters[i].domain).position(point.at(parameters[i].name));
    return place;
  };
  const Eigen::VectorXd origin = place_of(start);
  const auto evaluate = [&](const Point& point) {
    const std::vector<double> own = residuals(point);
    Eigen::VectorXd all(std::ssize(own) + count);
    all << Eigen::Map<const Eigen::VectorXd>(own.data(), std::ssize(own)),
        (place_of(point) - origin) / prior_spread;
    return all;
  };

  Point best = std::move(start);
  Eigen::VectorXd least = evaluate(best);
  double damping = 1 / (prior_spread * prior_spread);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const Eigen::VectorXd place = place_of(best);
    Eigen::MatrixXd jacobian = Eigen::MatrixXd::Zero(least.size(), count);
    for (int i = 0; i < count; ++i) {
      Point near = best;
      ParamValue& value = near.at(parameters[i].name);
      value = Axis(parameters[i].domain).moved(value, place[i] > 0.5 ? -kDifference : kDifference);
      const Eigen::VectorXd there = evaluate(near);
      ensure(there.size() == least.size(), "the number of residuals does not change");
      const double shift = place_of(near)[i] - place[i];
      if (shift != 0 && there.allFinite()) jacobian.col(i) = (there - least) / shift;
      // A parameter that presses against its bound must not bend the others' steps.
      const double slope = jacobian.col(i).dot(least);
      if ((place[i] <= 0 && slope > 0) || (place[i] >= 1 && slope < 0)) jacobian.col(i).setZero();
    }
    const Eigen::MatrixXd curvature = jacobian.transpose() * jacobian;
    const Eigen::VectorXd gradient = jacobian.transpose() * least;
    const double before = least.squaredNorm();
    for (int retry = 0; retry < kMostRetries && least.squaredNorm() == before; ++retry) {
      const Eigen::VectorXd move =
          (curvature + damping * Eigen::MatrixXd::Identity(count, count)).ldlt().solve(-gradient);
      if (!move.allFinite()) return best;
      // The whole step is shortened, since its parts may make up for one another.
      const double share = std::min(kLongestMove / move.cwiseAbs().maxCoeff(), 1.0) / (1 << retry);
      Point tried = best;
      for (int i = 0; i < count; ++i) {
        const double to = std::clamp(place[i] + share * move[i], 0.0, 1.0);
        if (to != place[i]) tried.at(parameters[i].name) = Axis(parameters[i].domain).at(to);
      }
      const Eigen::VectorXd found = evaluate(tried);
      const bool is_better = found.squaredNorm() < before;
      if (is_better) std::tie(best, least) = std::pair(tried, found);
      damping *= is_better ? 0.3 : 6;
    }
    if (!(before - least.squaredNorm() > kLeastFall)) break;
  }
  return best;
}

}  // namespace motesmith
