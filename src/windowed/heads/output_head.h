#pragma once

#include "problem/kind_handler.h"
#include "rules/translation.h"
#include "windowed/front_ends/front_end.h"
#include "windowed/outcomes.h"

namespace motesmith {

struct Candidate;
struct WindowProblem;

struct HeadTraits {
  TargetType model_outputs;          // what backbones are built to give
  bool gives_probabilities = false;  // of labels, which rules can use as truths and which augmentation keeps
  bool picks_one_class = false;      // exactly one of those labels is true
  bool is_one_class = false;         // it learns only from normal windows, which have label 0
  bool extrapolates = false;         // its outputs should follow inputs beyond the training range
  bool drops_sentinels = false;      // a failed reading's code, such as -999, would mislead its training
};

// What the loss wants of each window, and how the model's outputs become the program's.
struct TrainingTargets {
  std::vector<float> table;  // a row for each window; empty if the loss needs none
  // From the model's input and its outputs.
  std::function<Value(const Value& input, const Value& outputs)> last_nodes =
      [](const Value&, const Value& outputs) { return outputs; };
  double unit = 1;                  // the usual size of a change in the program's outputs
  bool needs_fine_outputs = false;  // the last nodes magnify steps, so 256 values are too few
  size_t variant_rows = 0;          // if not 0, the table has this many rows for each augmented copy in turn
};

// Nodes that make the program's outputs from the window too. They get the head's outputs, and the same from
// the float network, which has gradients.
using WindowNodes = std::function<Value(const Value& outputs, const Value& float_outputs)>;

// The winner's outputs on the test windows.
struct TestedWindows {
  const Dataset& data;
  WindowShape shape;
  const std::vector<Window>& windows;
  const Outcomes& outcomes;
  const std::vector<std::string>& labels;  // as in ProgramSetup
};

// What is learned of a window: its targets and loss, the program's last nodes, its scores, and how they are
// shown. A head is thread-safe once it is prepared, and needs no preparing to show a stored study.
class OutputHead {
 public:
  OutputHead(const OutputHead&) = delete;
  OutputHead& operator=(const OutputHead&) = delete;
  virtual ~OutputHead() = default;

  // Data.
  virtual Dataset load(const Task& task, const DataOptions& options) const;
  // By default, each window's label, and the targets of its last row.
  virtual Truths truths(const Dataset& data, std::span<const Window> windows, int length) const;
  virtual std::vector<std::string> output_names(const Task& task, const Dataset& data) const = 0;
  // Adds what using a stored program takes. Its labels are already the outputs' names.
  virtual void describe(const WindowProblem& /*problem*/, ProgramSetup& /*setup*/) const {}

  // The search space. `prepare` is called once, and may add to the settings or narrow them. Its arguments
  // outlive the head's use.
  virtual void prepare(const Task& /*task*/, const Dataset& /*data*/,
                       const std::vector<WindowShape>& /*shapes*/, const FrontEnd& /*front_end*/,
                       std::vector<Setting>& /*settings*/) {}
  virtual void add_starts(const FrontEnd& front_end, Starts& starts) const { front_end.add_starts(starts); }
  // Spreads its own settings over the starts.
  virtual void vary_start(size_t /*index*/, Point& /*start*/) const {}
  // True if the program differentiates the model by its readings, so that the features need gradients.
  virtual bool needs_feature_gradients(const Point& /*point*/) const { return false; }
  // What the front end gets in place of the program's input. It has the same type.
  virtual Value front_end_input(const Point& /*point*/, const Value& window) const { return window; }
  // Further inputs for the model.
  virtual std::vector<rules::Term> extra_features(const Point& /*point*/, const Value& /*window*/) const {
    return {};
  }
  // Null unless it has any. `rules` is null if the task has none.
  virtual WindowNodes window_nodes(const Point& /*point*/, const Value& /*window*/,
                                   const rules::Translation* /*rules*/) const {
    return {};
  }

  // Training. The targets are fitted on `rows` of `data`, which is null for an untrained model.
  virtual Loss loss() const = 0;
  virtual Symmetries symmetries(const Point& /*point*/) const { return {}; }
  virtual TrainingTargets targets(const Candidate& candidate, const Truths& truths, std::span<const int> rows,
                                  const LabelledRows* data) const = 0;

  // Scores, in any of the kind's metrics. One that the rows leave undefined is NaN.
  virtual double score_rows(const Outcomes& outcomes, std::span<const int> rows,
                            const std::string& metric) const = 0;
  virtual Sampling sampling(const Outcomes& outcomes, const std::string& metric) const = 0;
  double score(const Outcomes& outcomes, const std::string& metric) const;
  // Estimates the score from the outputs' margins too, and so with less noise. Not every head can.
  virtual std::optional<double> soft_score(const Outcomes& /*outcomes*/,
                                           const std::string& /*metric*/) const {
    return std::nullopt;
  }
  // Each metric that is defined, with its interval.
  virtual std::map<std::string, Figure> figures(const Outcomes& outcomes, const Dataset& data,
                                                std::span<const Window> windows) const;
  // Of one group or recording.
  virtual Measures part_measures(const Outcomes& outcomes) const;
  // An index into ProgramSetup::labels, or nothing if the outputs give no single answer.
  virtual std::optional<int> answer(std::span<const float> /*outputs*/) const { return std::nullopt; }
  // By true label, then by answer. Empty if the outputs give no single answer.
  std::vector<std::vector<int>> confusion(const Outcomes& outcomes, size_t labels) const;
  // The value of the largest output that `share` of the windows would wrongly cross. By default they lie
  // below it.
  virtual float threshold(const Outcomes& outcomes, double share) const;
  // Adds its own parts, baselines and the data of its charts.
  virtual void add_test_results(const Task& task, const TestedWindows& tested, TestResult& test) const = 0;

  // Showing a stored study.
  virtual void add_export_notes(const ProgramSetup& setup, ExportOptions& options) const = 0;
  virtual void add_summary(const Results& /*results*/, KindSummary& /*summary*/) const {}
  virtual std::string charts(const TestResult& test) const = 0;
  // The columns of `predict`, and one window's cells in them. By default, each output has a column.
  virtual std::vector<std::string> headings(const ProgramSetup& setup) const { return setup.labels; }
  virtual std::vector<std::string> cells(const ProgramSetup& setup, std::span<const float> outputs) const;
  virtual void add_fields(const ProgramSetup& /*setup*/, std::span<const float> /*outputs*/,
                          Json& /*prediction*/) const {}

  const TaskKind& kind;
  const HeadTraits traits;

 protected:
  OutputHead(const TaskKind& row, const HeadTraits& own) : kind(row), traits(own) {}
};

// A study keeps the charts of at most this many outputs.
inline constexpr size_t kMostChartedOutputs = 12;

// The outputs in the units of the recordings.
std::vector<double> with_output_offsets(const ProgramSetup& setup, std::span<const float> outputs);

using HeadFactory = std::unique_ptr<OutputHead> (*)(const TaskKind& kind);

template <class Implementation>
std::unique_ptr<OutputHead> make_head(const TaskKind& kind) {
  return std::make_unique<Implementation>(kind);
}

}  // namespace motesmith
