#pragma once

#include "search/observation.h"
#include "search/pareto.h"

namespace motesmith {

inline constexpr const char* kScore = "score";

// One objective or constraint of a search, which is a named measure of each trial.
struct Aim {
  std::string name;
  bool maximises = false;
  double weight = 0;  // It is 0 for a measure that is only limited, or only shown on the Pareto front.
  double per = 1;     // The measure is divided by this before it is weighted.
  double ideal = 0;
  std::optional<double> limit;  // This is the worst value that is allowed.
  // This is the hypervolume's reference. The default is the worst value seen.
  std::optional<double> reference;
  bool is_on_front = false;

  double gain(double value) const { return (maximises ? value : -value) / per; }
  // Returns a number that is above 1 if the value breaks the limit. It is positive whatever the signs of the
  // two.
  double usage(double value) const;
};

// Says how to rank trials. A measure that a trial lacks counts as NaN.
struct Goal {
  // Trials are ranked by a weighted sum, by a weighted distance to the ideal point, or on a Pareto front by
  // its first aim.
  enum class Method { weights, ideal, pareto };

  Method method = Method::weights;
  std::vector<Aim> aims;

  // Returns one number to rank a trial by. Higher is better.
  double merit(const Measures& measures) const;
  // Returns the values of the aims that are on the Pareto front.
  Gains gains(const Measures& measures) const;
  double hypervolume(const std::vector<Measures>& trials) const;

  bool weighs(const std::string& name) const;
  std::optional<double> limit_of(const std::string& name) const;
  bool is_score_alone() const;
};

// Two goals that rank and limit trials alike give the same text.
std::string to_string(const Goal& goal);

}  // namespace motesmith
