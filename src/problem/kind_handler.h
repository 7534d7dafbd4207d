#pragma once

#include <fmt/format.h>

#include "base/error.h"
#include "display/answer.h"
#include "display/text_table.h"
#include "problem/problem.h"
#include "trials/ranking.h"

namespace motesmith {

// The wording of a summary or a report that depends on the kind of task.
struct KindSummary {
  std::string leading_metric;          // the test figure to show first
  std::string subject = "A program";   // in the headline, where there is no such figure
  std::string examples = "windows";    // what the program gives a result for
  std::string validation_note;         // follows the validation score's name, with a leading space
  TextTable test_facts, method_facts;  // rows to show after the test's figures, and after the split
  std::string headline_note;           // follows the leading figure in the headline
  bool has_long_rules = false;         // they are then shown only in part
};

struct PredictRequest {
  const ProgramSetup& setup;
  const Deployment& deployment;
  const std::vector<fs::path>& files;
  Device* device = nullptr;  // null for the host
  bool explains = false, resamples = false;
  std::vector<fs::path> normal_files;  // if there are any, an anomaly detector first calibrates on them
};

// The code behind one row of the table of kinds. Commands and reports know a kind only through this.
class KindHandler {
 public:
  KindHandler() = default;
  KindHandler(const KindHandler&) = delete;
  KindHandler& operator=(const KindHandler&) = delete;
  virtual ~KindHandler() = default;

  virtual std::unique_ptr<Problem> load(Task task) const = 0;
  virtual api::Answer inspect(const Task& task) const = 0;
  virtual api::Answer predict(const PredictRequest& request) const = 0;

  // What a program's header says about its inputs and results.
  virtual ExportOptions export_options(const ProgramSetup& setup, const Program& program,
                                       int stride) const = 0;
  // True if a program's time depends on what it sees, so that synthetic inputs cannot cost it.
  virtual bool has_input_dependent_cost() const { return false; }
  // True if the problem is a WindowProblem that is scored window by window.
  virtual bool can_cross_validate() const { return false; }

  // A point in a few words, such as "cnn on 128 raw samples".
  virtual std::string describe(const Point& point) const = 0;
  // There must be a best trial.
  virtual KindSummary summary(const Results& results) const = 0;
  // The HTML of its charts of the test data.
  virtual std::string charts(const TestResult& test) const = 0;
};

// `describe`, with a stored point that lacks a setting reported as damage.
inline std::string describe_trial(const KindHandler& kind, const Trial& trial) try {
  if (trial.members.empty()) return kind.describe(trial.params);
  return fmt::format("the average of trials {}", fmt::join(trial.members, ", "));
} catch (const std::exception&) {
  throw InputError("study.db", "a trial's settings are damaged", "Restore the study from a copy.");
}

}  // namespace motesmith
