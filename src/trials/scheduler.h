#pragma once

#include <future>
#include <set>

#include "study/study.h"
#include "trials/search_problem.h"

namespace motesmith {

// Hands trials to workers, and records what they bring back. Thread-safe.
//
// With a trial count, trial n is proposed from the results of exactly the trials before n - lag, so the study
// does not depend on which worker is quicker, and every twelfth trains a leader for longer. Every twentieth
// may average the leaders. With only a time limit, a proposal sees all that has finished, trials are numbered
// as they finish, and the leaders get the end of the time.
class Scheduler {
 public:
  Scheduler(SearchProblem& problem, Study& study);

  // With no trial, the worker should help the others and ask again, unless the search is over.
  struct Turn {
    std::optional<TrialSpec> spec;
    bool is_over = false;
  };
  Turn next(double seconds_left);
  // Once the workers of a timed search have ended, this gives the ensemble of the leaders, if one would win.
  std::optional<TrialSpec> last_trial();
  void finish(Evaluation evaluation);

  // The trials finished since the last call.
  std::vector<Trial> take_finished();
  double ending_s(const Trial& best);
  // Whether every point has been tried. Call it only after the workers have ended.
  bool is_exhausted() const { return is_exhausted_; }

 private:
  int first_free_number() const;
  TrialTimings timings_of(const Trial& trial) const;
  bool may_lead(const Trial& trial) const;
  void tell_until(int end);
  std::vector<Trial> open_finalists() const;
  std::optional<TrialSpec> counted_final(int number) const;
  std::optional<TrialSpec> timed_final(double seconds_left, int cores) const;
  std::optional<TrialSpec> ensemble();
  bool owes_trial() const;
  double training_seconds(double seconds_left) const;
  std::optional<TrialSpec> proposal(int number);
  std::vector<Bytes> checkpoints_for(const TrialSpec& spec);
  std::vector<int> take_unneeded();
  Turn turn(double seconds_left);
  void await_storage();

  SearchProblem& problem_;
  const Goal& goal_;
  Study& study_;
  int lag_;
  std::unique_ptr<Strategy> strategy_;
  std::map<int, Bytes> held_out_;
  std::mutex mutex_;
  std::map<int, Trial> finished_;
  std::map<int, TrialSpec> running_;
  std::map<int, TrialTimings> timings_;
  std::set<int> extended_, tested_;
  std::vector<Trial> told_;  // the first trials, by number
  std::vector<Trial> leaders_, incumbents_, unreported_;
  std::map<int, int> former_leaders_;  // each with the number of the trial that displaced it
  bool is_exhausted_ = false;
  double final_due_s_ = 0;  // the time that was left when a final began to wait, or 0 if none waits
  // Writing to the disk takes about as long as a proposal, so the two overlap. No trial starts, and none is
  // announced, before the last one is stored.
  std::future<void> storage_;
};

}  // namespace motesmith
