#pragma once

#include "windowed/outcomes.h"
#include "windowed/window_problem.h"

namespace motesmith {

struct GroupScore {
  std::string group;
  int windows = 0;
  bool was_test = false;  // so it had no part in choosing the point
  double score = 0;       // NaN where the group's labels leave the metric undefined
};

struct CrossValidation {
  std::vector<GroupScore> groups;
  std::map<std::string, Figure> figures;  // of all the groups' windows together
};

// Fits the trial's point once without each group of the data, the test groups among them, and scores the
// quantised program on that group. Throws an InputError if the data has no groups.
// Several members are averaged, as in an ensemble.
CrossValidation leave_each_group_out(const WindowProblem& problem, const std::vector<Trial>& members,
                                     int jobs);

}  // namespace motesmith
