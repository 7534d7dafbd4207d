#pragma once

#include <cmath>
#include <functional>
#include <stop_token>

#include "graph/graph.h"
#include "study/records.h"

namespace motesmith {

// How a trial's model will be trained, known once its features are ready.
struct TrainingPlan {
  int folds = 1;        // fits that are scored on data that they did not learn from
  bool refits = false;  // one more fit then learns from all the training data, and is the one that ships
  int epochs = 0;       // 0 unless gradient descent trains it
  bool may_cut_epochs = false;  // false where the task sets them
  double epoch_work = 0;        // of one epoch of all the fits together
  double first_epoch_work = 0;  // of one epoch of the first fit
  double work = 0;              // that the preparation took
  // A fit can go on from another's checkpoint, and an epoch can use a share of the rows. The refit then costs
  // a third of a fit, which `epoch_work` allows for.
  bool resumes = false;
  bool stops_early = false;  // the first fit may end early, and the others then train as long as it did
  bool is_sized_by_training = false;  // as trees are, so the first fit is measured too
  bool learns = true;                 // if false, the trained program is the untrained one
  // The folds' scores are in the task's metric. If they are not, a trial that trails on them may still win.
  bool scores_task_metric = true;

  int fits() const { return folds + (refits ? 1 : 0); }
};

struct FitRequest {
  bool stops_early = false;
  bool records_curves = false;
  // If set, it gets the validation score at each rung of successive halving. False ends the fit.
  std::function<bool(double score)> passes_rung;
  double seconds = INFINITY;  // that its steps may take
  Bytes parent;               // a checkpoint to go on from, if the network can inherit it
  bool resumes = false;       // if set, it skips the part of its schedule that the parent has done
  std::stop_token cancel;
};

struct FitResult {
  int epochs = 0;
  double passes = 0;  // over its rows; fewer than the epochs after a head start, or on a share of the rows
  double total_passes = 0;  // with those that it inherited; 0 if it has no checkpoint
  double training_s = 0;    // of its steps alone
  double work = 0;
  Bytes checkpoint;        // empty if there is none
  bool is_pruned = false;  // at a rung, so it has no model
  Curves curves;
};

// The validation so far, after one more fold.
struct FoldResult {
  double score = 0;     // of that fold alone
  size_t examples = 0;  // held out by all the folds so far
  Measures measures;    // beside the score, over those folds
};

// The part of a trial that depends on the kind of task: one point, on its way to a program. run_trial calls
// these in their order here, and decides how far to go.
class Training {
 public:
  Training() = default;
  Training(const Training&) = delete;
  Training& operator=(const Training&) = delete;
  virtual ~Training() = default;

  // With random constants, which cost on the device what trained ones do.
  virtual Program untrained() const = 0;
  // True if training takes about as long as measuring, so that measuring first would save nothing.
  virtual bool is_quick() const { return false; }
  virtual TrainingPlan prepare(const std::stop_token& cancel) = 0;
  // It is called only while no fit runs.
  virtual void set_epochs(int epochs, double row_share) = 0;
  // Different fits may run at once, on any threads.
  virtual FitResult fit(int index, const FitRequest& request) = 0;
  // Once for each fold, in order, after its fit.
  virtual FoldResult add_fold(int fold) = 0;
  // Sets the trial's score from all the folds, after tuning whatever follows the model.
  virtual void finish_validation(Trial& trial, const std::stop_token& cancel) = 0;
  virtual Program program(int fit) const = 0;
  // Further inputs on which the device must equal the host.
  virtual std::vector<Bytes> check_inputs() const { return {}; }
  // Adds to the trial what its last fit learned.
  virtual void describe(Trial& /*trial*/) const {}
  // What the study keeps of the last fit's program.
  virtual Artifact artifact(Program program) const = 0;
  // Returns Artifact::held_out.
  virtual Bytes held_out() const { return {}; }
};

}  // namespace motesmith
