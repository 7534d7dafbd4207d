#pragma once

#include "search/surrogates/acquisition.h"

namespace motesmith {

// Sorts observations into a surrogate for each quantity.
//
// Those of an earlier study differ from this one's in a coordinate of their own, so each model learns how far
// to trust them.
class SurrogateSet {
 public:
  SurrogateSet(Space space, const std::vector<Observation>& earlier);
  SurrogateSet(const SurrogateSet&) = delete;
  SurrogateSet& operator=(const SurrogateSet&) = delete;

  void add(const Observation& observation) { add(observation, encoding_.encode(observation.point), true); }
  // False while no point has given more than a failure.
  bool informative() const { return !scores_.empty() || !log_usages_.empty(); }
  Acquisition acquisition(std::span<const Point> pending, Random& random);

  const Encoding& encoding() const { return encoding_; }

 private:
  struct Record {
    Point point;
    Eigen::VectorXd coordinates;
    std::optional<double> score;  // only of a point that fits
    double worst_usage;
    bool failed;
  };

  void add(const Observation& observation, const Eigen::VectorXd& coordinates, bool is_own);
  void aim_at_score(Acquisition& acquisition, std::vector<size_t> scored, const Eigen::MatrixXd& pending);
  void aim_at_front(Acquisition& acquisition, std::vector<size_t> scored, const Eigen::MatrixXd& pending,
                    Random& random);

  Encoding encoding_;
  std::vector<Record> records_;  // of this study
  Surrogate scores_, log_work_, failures_;
  std::vector<Surrogate> objectives_;
  std::map<std::string, Surrogate> log_usages_;
};

}  // namespace motesmith
