#pragma once

#include "study/database.h"
#include "study/differences.h"
#include "study/records.h"

namespace motesmith {

// Kept as SQLite's user_version. A change that an earlier release could misread raises it, with a migration.
inline constexpr int kStudyVersion = 4, kOldestStudyVersion = 3;

// A search's durable state, in RUN/study.db. Each change is one transaction, so a kill loses only the trials
// in flight. One thread at a time.
class Study {
 public:
  // For reading. Throws an InputError if the folder has no study.
  static Study open(const fs::path& run, bool trusts = false);
  // Starts the study, or resumes it. A study with another setup is refused, unless none of its trials ever
  // fitted the limits.
  static Study resume(const fs::path& run, const Setup& setup, const IdentityDetails& identity_details = {});

  // Whether its code may run: it was made here, or the user trusts it.
  bool is_trusted() const { return is_trusted_; }
  // From now on, it counts as made here.
  void claim();
  const std::string& place() const { return database_.place(); }

  Setup setup() const;
  IdentityDetails identity_details() const;
  std::vector<Trial> trials() const { return trials_in("trials"); }  // by number
  // The trials of the study that this one started from. They are copied here, so that it can resume without
  // that study.
  std::vector<Trial> earlier_trials() const { return trials_in("earlier_trials"); }
  Artifact artifact(int trial) const;
  std::map<int, TestResult> test_results() const;
  // Those of each of the trial's fits, or none. Only a study that was opened by `resume` has any.
  std::vector<Bytes> checkpoints(int trial) const;

  // Artifact::held_out, of each trial that has it. The same goes for these.
  std::map<int, Bytes> held_out_outputs() const;

  void adopt(const std::vector<Trial>& earlier);
  void add(const Trial& trial, const std::optional<Artifact>& artifact,
           const std::vector<Bytes>& checkpoints = {});
  void drop_checkpoints(int trial);
  void add(int trial, const TestResult& test_result);
  // Replaces a trial's costs with better ones. Its test result, which had the old costs, is deleted.
  void amend(const Trial& trial);

 private:
  explicit Study(const fs::path& run);
  void check_format(int64_t application, int64_t version) const;
  bool has_tables() const;
  int version() const;
  bool was_made_here() const;
  std::vector<Trial> trials_in(const std::string& table) const;
  template <class Read>
  auto parsed(const Read& read) const;

  Database database_;
  bool is_trusted_ = false;
};

}  // namespace motesmith
