#include "tracking/tracking_kind.h"

#include <fmt/core.h>
#include "tracking/track_charts.h"
#include "tracking/tracking_commands.h"
#include "tracking/tracking_problem.h"

namespace motesmith {
namespace {

class TrackingKind : public KindHandler {
 public:
  std::unique_ptr<Problem> load(Task task) const override {
    return std::make_unique<TrackingProblem>(std::move(task), *this);
  }
  api::Answer inspect(const Task& task) const override { return inspect_sequences(task); }
  api::Answer predict(const PredictRequest& request) const override { return predict_tracks(request); }

  ExportOptions export_options(const ProgramSetup& setup, const Program& /*program*/,
                               int /*stride*/) const override {
    ExportOptions options{.rate_hz = setup.rate_hz};
    if (setup.channels.empty()) {
      options.frame_notes = {
          "A frame is its detections, highest score first, each as left, top, width, height and score.",
          "Fill the other rows with zeros."};
    } else {
      options.frame_notes = {
          "A frame is an image's bytes, row by row from the top left, with its channels interleaved.",
          "Only push takes it. The input of run also has the frame before and a heatmap of the tracks."};
    }
    options.result_notes = {
        "A result has a row for each track: id, left, top, width, height and score, in the frame's pixels.",
        "They end at the first row whose id is 0."};
    return options;
  }

  bool has_input_dependent_cost() const override { return true; }

  std::string describe(const Point& point) const override {
    if (word_at(point, "model.backbone") == "detections")
      return fmt::format("tracker of {} objects, on detections", integer_at(point, "model.max_tracks"));
    return fmt::format("centernet of {} x {} filters, and a tracker", integer_at(point, "model.stacks"),
                       integer_at(point, "model.filters"));
  }

  KindSummary summary(const Results& results) const override {
    return {.leading_metric = results.setup.metric, .examples = "frames"};
  }
  std::string charts(const TestResult& test) const override { return track_charts(test); }
};

}  // namespace

std::unique_ptr<KindHandler> tracking_kind() { return std::make_unique<TrackingKind>(); }

}  // namespace motesmith
