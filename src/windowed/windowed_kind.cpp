#include "windowed/windowed_kind.h"
#include "windowed/describe.h"
#include "windowed/inspect_windows.h"
#include "windowed/window_problem.h"

namespace motesmith {
namespace {

class WindowedKind : public KindHandler {
 public:
  WindowedKind(const TaskKind& kind, HeadFactory head, PostprocessorFactory postprocessor)
      : make_head_(head),
        make_postprocessor_(postprocessor),
        head_(head(kind)),
        postprocessor_(postprocessor()) {}

  std::unique_ptr<Problem> load(Task task) const override {
    return std::make_unique<WindowProblem>(std::move(task), *this, make_head_(head_->kind),
                                           make_postprocessor_());
  }

  api::Answer inspect(const Task& task) const override {
    return inspect_windows(task, *this, *head_, *postprocessor_);
  }
  api::Answer predict(const PredictRequest& request) const override {
    return postprocessor_->predict(request, *head_);
  }

  ExportOptions export_options(const ProgramSetup& setup, const Program& program, int stride) const override {
    ExportOptions options{.channels = setup.channels,
                          .labels = setup.labels,
                          .rate_hz = setup.rate_hz,
                          .stride = stride,
                          .output_offsets = setup.output_offsets,
                          .count_scales = setup.count_scales,
                          .units = setup.units};
    for (const auto& [low, high] : setup.input_ranges) options.input_ranges.emplace_back(low, high);
    head_->add_export_notes(setup, options);
    if (stored_field<bool>(setup.details, "decodes", false))
      options.labels_note =
          "Each output is 1 if that label is true, and otherwise 0: the most probable answer that keeps the "
          "rules.";
    postprocessor_->add_export_notes(setup, program, options);
    return options;
  }

  bool can_cross_validate() const override { return postprocessor_->keeps_window_scores(); }
  std::string describe(const Point& point) const override { return describe_windowed(point); }

  KindSummary summary(const Results& results) const override {
    KindSummary summary{.leading_metric = results.setup.metric};
    head_->add_summary(results, summary);
    postprocessor_->add_summary(results, summary);
    return summary;
  }

  std::string charts(const TestResult& test) const override {
    return head_->charts(test) + postprocessor_->charts(test);
  }

 private:
  // Each problem gets a head and a postprocessor of its own, since they keep what they learn of its data.
  HeadFactory make_head_;
  PostprocessorFactory make_postprocessor_;
  std::unique_ptr<OutputHead> head_;
  std::unique_ptr<Postprocessor> postprocessor_;
};

}  // namespace

std::unique_ptr<KindHandler> windowed_kind(const TaskKind& kind, HeadFactory head,
                                           PostprocessorFactory postprocessor) {
  return std::make_unique<WindowedKind>(kind, head, postprocessor);
}

}  // namespace motesmith
