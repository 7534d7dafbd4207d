#pragma once

#include "data/inspect.h"
#include "windowed/heads/output_head.h"

namespace motesmith {

class FeatureMatrix;
struct FittedModel;
struct Fold;
struct HeldOutStreams;

// The steps after a trial's model.
struct Postprocessing {
  rules::RuleGraphs graphs;
  std::string text;                 // the rules, with the values that they run with
  std::vector<Value> push_effects;  // done for every sample, before it is stored
  Measures tuned;                   // the values that were chosen for this trial's model
  Measures measures;                // on validation data
  std::vector<double> fold_scores;  // if they replace those of the windows
  double work = 0;
  std::optional<double> ranking_score;  // if it has a steadier measure than the score
  std::string warning;                  // about the values that were chosen
};

// A trial whose folds have all been fitted.
struct ValidatedTrial {
  const Trial& trial;  // with its point and its costs
  const Candidate& candidate;
  const std::vector<Window>& windows;
  const std::vector<Fold>& folds;
  const std::vector<FittedModel>& models;  // one for each fold
  // The training streams as those models answered them. It is computed when it is first called.
  std::function<const HeldOutStreams&()> streams;
  const std::stop_token& cancel;
};

// What follows the model over time, with its tuning and its scores. Thread-safe. This class does nothing, so
// a subclass overrides only what it adds.
class Postprocessor {
 public:
  Postprocessor() = default;
  Postprocessor(const Postprocessor&) = delete;
  Postprocessor& operator=(const Postprocessor&) = delete;
  virtual ~Postprocessor() = default;

  // The search space.
  virtual void add_rules(const Dataset& /*data*/, rules::Vocabulary& /*vocabulary*/,
                         rules::Script& /*script*/) const {}
  virtual void add_settings(const Task& /*task*/, std::vector<Setting>& /*settings*/) const {}

  // The problem. `check` throws an InputError unless the task and the data suit it.
  virtual void check(const WindowProblem& /*problem*/) const {}
  virtual std::vector<std::string> warnings(const WindowProblem& /*problem*/) const { return {}; }
  virtual void describe(const WindowProblem& /*problem*/, Setup& /*setup*/) const {}
  // True if it adds steps to the problem's programs, which must then be fed as a stream.
  virtual bool adds_steps(const WindowProblem& /*problem*/) const { return false; }

  // A trial. The untuned steps cost what tuned ones do, and `tuned` gives nothing if there is nothing to tune
  // on.
  virtual std::optional<Postprocessing> untuned(const WindowProblem& /*problem*/,
                                                const Candidate& /*candidate*/) const {
    return std::nullopt;
  }
  virtual std::optional<Postprocessing> tuned(const WindowProblem& /*problem*/,
                                              const ValidatedTrial& /*validated*/) const {
    return std::nullopt;
  }

  // The final test.
  // False if the program's outputs for one window are not what the head learned, and so have no score.
  virtual bool keeps_window_scores() const { return true; }
  // True if `test` streams the test data through the program.
  virtual bool tests_streams(const WindowProblem& /*problem*/) const { return false; }
  virtual void test(const WindowProblem& /*problem*/, const Deployment& /*deployment*/,
                    TestResult& /*test*/) const {}
  // The measurements that firmware would pass to model_fix during these rows.
  virtual std::vector<TimedFix> fixes(const WindowProblem& /*problem*/, const Segment& /*rows*/) const {
    return {};
  }

  // Showing a stored study.
  virtual void add_export_notes(const ProgramSetup& /*setup*/, const Program& /*program*/,
                                ExportOptions& /*options*/) const {}
  virtual void add_summary(const Results& /*results*/, KindSummary& /*summary*/) const {}
  virtual std::string charts(const TestResult& /*test*/) const { return ""; }
  // By default, the head's answer for each window.
  virtual api::Answer predict(const PredictRequest& request, const OutputHead& head) const;
  // What `inspect` shows beside the windows.
  virtual void add_inspection(const Inspection& /*seen*/, Json& /*fields*/, TextTable& /*facts*/) const {}
};

using PostprocessorFactory = std::unique_ptr<Postprocessor> (*)();

template <class Implementation>
std::unique_ptr<Postprocessor> make_postprocessor() {
  return std::make_unique<Implementation>();
}

}  // namespace motesmith
