#pragma once

#include "motesmith/motesmith.h"

namespace motesmith {

// Prints a line for each trial on standard error. On a terminal, it also redraws a progress bar below them.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ~ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  void show(const api::Progress& progress) const;

 private:
  bool is_terminal_;
};

}  // namespace motesmith
