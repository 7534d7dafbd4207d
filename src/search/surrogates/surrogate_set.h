#pragma once

#include "search/surrogates/acquisition.h"

namespace motesmith {

// Keeps a surrogate for each quantity that a trial reports: the score, the objectives, the usages, the work
// and failure.
//
// Observations from an earlier study are marked by an extra coordinate, so that each model learns how far to
// trust them.
class SurrogateSet {
 public:
  SurrogateSet(Space space, const std::vector<Observation>& earlier);
  SurrogateSet(const SurrogateSet&) = delete;
  SurrogateSet& operator=(const SurrogateSet&) = delete;

  void add(const Observation& observation) { add(observation, encoding_.encode(observation.point), true); }
  // Returns false while every point so far has failed.
  bool informative() const { return !scores_.empty() || !log_usages_.empty(); }
  Acquisition acquisition(std::span<const Point> pending, Random& random);

  const Encoding& encoding() const { return encoding_; }

 private:
  struct Record {
    Point point;
    Eigen::VectorXd coordinates;
    std::optional<double> score;  // Only a point that fits has a score here.
    double worst_usage;
    bool failed;
  };

  void add(const Observation& observation, const Eigen::VectorXd& coordinates, bool is_own);
  void aim_at_score(Acquisition& acquisition, std::vector<size_t> scored, const Eigen::MatrixXd& pending);
  void aim_at_front(Acquisition& acquisition, std::vector<size_t> scored, const Eigen::MatrixXd& pending,
                    Random& random);

  Encoding encoding_;
  std::vector<Record> records_;  // These are from the current study only.
  Surrogate scores_, log_work_, failures_;
  std::vector<Surrogate> objectives_;
  UsageSurrogates log_usages_;
};

}  // namespace motesmith
