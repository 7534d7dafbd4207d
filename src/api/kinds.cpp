#include "api/kinds.h"

#include "tracking/tracking_kind.h"
#include "windowed/windowed_kind.h"

namespace motesmith {

extern const HeadFactory kClassificationHead, kMultilabelHead, kAnomalyHead, kRegressionHead, kForecastHead,
    kOdometryHead;
extern const PostprocessorFactory kRulePostprocessor, kAnomalyPostprocessor, kFilterPostprocessor;

const std::map<std::string, WindowedParts>& windowed_kinds() {
  static const std::map<std::string, WindowedParts> kKinds{
      {"classify", {kClassificationHead, kRulePostprocessor}},
      {"multilabel", {kMultilabelHead, kRulePostprocessor}},
      {"anomaly", {kAnomalyHead, kAnomalyPostprocessor}},
      {"regress", {kRegressionHead, kRulePostprocessor}},
      {"forecast", {kForecastHead, kRulePostprocessor}},
      {"odometry", {kOdometryHead, kFilterPostprocessor}},
  };
  return kKinds;
}

const KindHandler& handler_of(const std::string& kind) {
  static const auto kHandlers = [] {
    std::map<std::string, std::unique_ptr<KindHandler>> handlers;
    handlers["track"] = tracking_kind();
    for (const auto& [name, parts] : windowed_kinds())
      handlers[name] = windowed_kind(task_kind(name), parts.head, parts.postprocessor);
    return handlers;
  }();
  return *kHandlers.at(task_kind(kind).name);
}

std::unique_ptr<Problem> load_problem(Task task) {
  const KindHandler& handler = handler_of(task.kind->name);
  return handler.load(std::move(task));
}

std::unique_ptr<StudyView> view_of(const Setup& setup) {
  return setup.program ? program_view(handler_of(setup.program->kind)) : tuning_view();
}

}  // namespace motesmith
