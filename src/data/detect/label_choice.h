#pragma once

#include <set>

#include "data/io/sources.h"

namespace motesmith {

// Decides between the folders and a column of numbers, where both could be the labels. A column headed
// "target" may be a motor's setpoint, and one headed "activity" a count of movements.
class LabelChoice {
 public:
  void add(const Source& source, const std::string& heading, const std::string& value);
  // Throws an InputError if the files leave it open.
  bool are_folders_the_labels(const DataOptions& options) const;
  const std::string& heading() const { return heading_; }

 private:
  std::string heading_;
  std::set<std::pair<std::string, double>> pairs_;  // of a folder and a value
  bool is_column_certain_ = false;
};

}  // namespace motesmith
