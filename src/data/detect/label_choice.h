#pragma once

#include <set>

#include "data/io/sources.h"

namespace motesmith {

// Decides whether the labels are the folders or a column of numbers, where they could be either. A column
// named "target" may be a motor's setpoint, and one named "activity" may count movements.
class LabelChoice {
 public:
  void add(const Source& source, const std::string& heading, const std::string& value);
  // Throws an InputError if the files allow both readings.
  bool are_folders_the_labels(const DataOptions& options) const;
  const std::string& heading() const { return heading_; }

 private:
  std::string heading_;
  std::set<std::pair<std::string, double>> pairs_;  // Each pair is a folder and a value that occurs in it.
  std::set<std::string> recordings_;
  std::set<std::pair<std::string, double>> of_recordings_;  // Each pair is a recording and a value in it.
  bool is_column_certain_ = false;
};

}  // namespace motesmith
