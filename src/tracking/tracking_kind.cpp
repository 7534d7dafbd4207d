#include "tracking/tracking_kind.h"

#include <fmt/core.h>

#include "compile/executable.h"
#include "rules/script.h"
#include "tracking/count_charts.h"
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

  ExportOptions export_options(const ProgramSetup& setup, const Program& program,
                               int /*stride*/) const override {
    ExportOptions options{.rate_hz = setup.rate_hz};
    if (setup.channels.empty()) {
      options.frame_notes = {
          "A frame is its detections, highest score first, each as left, top, width, height and score.",
          "Fill the other rows with zeros."};
    } else {
      options.frame_notes = {
          "A frame is an image's bytes, row by row from the top left, with its channels interleaved.",
          "Only push takes it. It prepares the input of run from the frame and the state."};
      if (stored_field<bool>(setup.details, kKeepsAspect, false))
        options.frame_notes.emplace_back(
            "Scale a picture of another shape to fit in the top left, and fill the rest with 128.");
    }
    options.result_notes = {
        "A result has a row for each track: id, left, top, width, height and score, in the frame's pixels.",
        "They end at the first row whose id is 0."};
    const std::vector<RuleOutput> outputs = rule_outputs(program);
    if (outputs.empty()) return options;
    int place =
        program.entry(kFollowEntry).graph.outputs.at(0)->type.count() - static_cast<int>(outputs.size());
    options.result_notes.emplace_back(
        "They take TRACK_VALUES places, and then each rule's value is where its macro says.");
    options.result_macros.emplace_back("TRACK_VALUES", place);
    for (const RuleOutput& output : outputs)
      options.result_macros.emplace_back("RULE_" + rules::c_name(output.name), place++);
    return options;
  }

  bool has_input_dependent_cost() const override { return true; }

  std::string describe(const Point& point) const override {
    if (word_at(point, "model.backbone") == kBlobs) return "blobs against the background, and a tracker";
    if (word_at(point, "model.backbone") == kDetections)
      return fmt::format("tracker of {} objects, on detections", integer_at(point, "model.max_tracks"));
    return fmt::format("centernet of {} x {} filters, and a tracker", integer_at(point, "model.stacks"),
                       integer_at(point, "model.filters"));
  }

  KindSummary summary(const Results& results) const override {
    return {.leading_metric = results.setup.metric,
            .examples = "frames",
            .test_facts = results.test_result ? count_facts(*results.test_result) : TextTable()};
  }
  std::string charts(const TestResult& test) const override {
    return track_charts(test) + count_charts(test);
  }
};

}  // namespace

std::unique_ptr<KindHandler> tracking_kind() { return std::make_unique<TrackingKind>(); }

}  // namespace motesmith
