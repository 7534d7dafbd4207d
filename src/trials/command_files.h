#pragma once

#include <map>
#include <mutex>
#include <set>

#include "study/differences.h"
#include "task/tuning_file.h"

namespace motesmith {

// The files that a tuning's commands name: scripts, settings, data, and the program unless it is the
// system's. Scores from before and after an edit cannot be compared, so their hashes are part of the study's
// identity. One that changes while the first trial runs, and is no program, is taken for the command's
// output.
class CommandFiles {
 public:
  // Throws an InputError if the study in `run` has trials, and one of its files has changed since.
  CommandFiles(const Tuning& tuning, const std::vector<std::string>& command, const fs::path& run);

  // As they were when the study began.
  const Facts& hashes() const { return hashes_; }
  // Notes in the run's folder which files have been written to. Call it after each trial. Thread-safe.
  void note_outputs();

 private:
  void check_against(const Facts& stored, const fs::path& run);

  std::map<std::string, fs::path> files_;  // by the names that the commands give them
  Facts hashes_;
  fs::path list_;
  std::mutex mutex_;
  std::set<std::string> outputs_;
  std::map<std::string, fs::file_time_type> write_times_;  // of those that could be outputs
};

}  // namespace motesmith
