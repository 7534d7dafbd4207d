#pragma once

#include <nlohmann/json.hpp>
#include <set>

#include "problem/problem.h"

namespace motesmith {

using ProblemLoader = std::unique_ptr<Problem> (*)(Task task);

// All that another machine needs to load the problem: the `files` that loading it read, and what flags
// changed.
std::string pack_bundle(const Problem& problem, const fs::path& source, const std::set<fs::path>& files);

// A bundle's files, laid out in a private folder as they lay on the coordinator.
class TaskBundle {
 public:
  explicit TaskBundle(std::string_view bytes);

  // The board to measure on. The worker's own copy of the board file is preferred, since it names the right
  // ports.
  Board board() const;
  // Throws an InputError unless it equals the coordinator's problem in all that a trial depends on.
  std::unique_ptr<Problem> problem(ProblemLoader load) const;

 private:
  fs::path local(const std::string& path) const;
  std::string board_here() const;

  nlohmann::json facts_;
  TemporaryFolder folder_;
};

}  // namespace motesmith
