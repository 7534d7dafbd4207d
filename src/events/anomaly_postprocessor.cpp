#include "events/anomaly_alarms.h"
#include "events/calibrated_deployment.h"
#include "events/predict_events.h"

namespace motesmith {

extern const PostprocessorFactory kRulePostprocessor;

namespace {

// The task's rules, with an alarm if they have no outputs. Where no events are listed, the labels score the
// alarm.
class AnomalyPostprocessor : public Postprocessor {
 public:
  void add_rules(const Dataset& data, rules::Vocabulary& vocabulary, rules::Script& script) const override {
    rules_->add_rules(data, vocabulary, script);
  }
  void add_settings(const Task& task, std::vector<Setting>& settings) const override {
    rules_->add_settings(task, settings);
  }
  void check(const WindowProblem& problem) const override { rules_->check(problem); }
  std::vector<std::string> warnings(const WindowProblem& problem) const override {
    return rules_->warnings(problem);
  }
  void describe(const WindowProblem& problem, Setup& setup) const override {
    rules_->describe(problem, setup);
  }

  // Every stream can calibrate.
  bool adds_steps(const WindowProblem& problem) const override {
    return (problem.task.streaming && problem.can_stream()) || rules_->adds_steps(problem);
  }

  std::optional<Postprocessing> untuned(const WindowProblem& problem,
                                        const Candidate& candidate) const override {
    const std::optional<rules::Script> script = with_default_alarm(problem, candidate.window);
    if (!script) return rules_->untuned(problem, candidate);
    const rules::Translation alarm = problem.recipe.rule_set().translated(
        *script, candidate.point, candidate.features.inputs[0], candidate.period_s);
    return Postprocessing{alarm.adjustable_reasoning({kAlarmOutput}), alarm.script().source.text};
  }

  std::optional<Postprocessing> tuned(const WindowProblem& problem,
                                      const ValidatedTrial& validated) const override {
    return rules_->tuned(problem, validated);
  }

  bool tests_streams(const WindowProblem& problem) const override { return rules_->tests_streams(problem); }

  void test(const WindowProblem& problem, const Deployment& deployment, TestResult& result) const override {
    rules_->test(problem, deployment, result);
    if (!tests_streams(problem)) test_alarms(problem, deployment, result);
  }

  void add_export_notes(const ProgramSetup& setup, const Program& program,
                        ExportOptions& options) const override {
    rules_->add_export_notes(setup, program, options);
  }
  void add_summary(const Results& results, KindSummary& summary) const override {
    rules_->add_summary(results, summary);
  }
  std::string charts(const TestResult& test) const override { return rules_->charts(test); }

  api::Answer predict(const PredictRequest& request, const OutputHead& head) const override {
    if (request.normal_files.empty()) return rules_->predict(request, head);
    return predict_events({request.setup, calibrated_deployment(request), request.files, request.device,
                           request.explains, request.resamples},
                          head);
  }

 private:
  std::unique_ptr<Postprocessor> rules_ = kRulePostprocessor();
};

}  // namespace

extern const PostprocessorFactory kAnomalyPostprocessor = make_postprocessor<AnomalyPostprocessor>;

}  // namespace motesmith
