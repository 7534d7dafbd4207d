#include "events/event_report.h"

#include <fmt/core.h>

#include "base/text.h"
#include "display/markup.h"
#include "display/metrics.h"
#include "display/plot.h"
#include "events/operating_point.h"

namespace motesmith {
namespace {

// With no false alarm in this many times the mean time between them, a rate is shown at 95% confidence.
constexpr double kProvingPeriods = 3;
constexpr size_t kMostNamedErrors = 3;

std::string event_plot(const DrawnEvent& drawn) {
  Plot plot(drawn.event + " in " + drawn.recording, linear_scale("Seconds", {drawn.start_s, drawn.end_s}),
            {.ticks = {{0.72, "true"}, {0.28, "reports"}}});
  for (size_t i = 0; i < drawn.allowed.x.size(); ++i)
    plot.box("complete", {drawn.allowed.x[i], drawn.allowed.y.at(i)}, {0.55, 0.9});
  for (const float time : drawn.alarms)
    plot.box("best", {time, time}, {0.1, 0.62}, fmt::format("{:.1f} s", time));
  return plot.html("strip");
}

std::string trade_off_plot(const TestResult& test) {
  const auto curve = stored_field<Trace>(test.plots, "trade_off", Trace());
  if (curve.x.size() < 2) return "";
  Plot plot("Misses against false alarms, as " + curve.name + " changes",
            linear_scale("False alarms an hour", Bounds{0, 1}.add(curve.x)),
            linear_scale("Events missed", Bounds{0, 0.05}.add(curve.y), percent_tick));
  plot.line("front", curve);
  if (test.figures.contains(kEventRecall))
    plot.dot("best", test.figures.at(kFalseAlarmRate).value, 1 - test.figures.at(kEventRecall).value,
             "As exported");
  return side_by_side(plot.html(), "wide");
}

std::string error_table(const TestResult& test, const char* kind, const char* title) {
  if (!test.parts.contains(kind)) return "";
  TextTable rows{{"Recording", "Time, s", "Probability"}};
  for (const auto& [file, count, measures] : test.parts.at(kind)) {
    rows.push_back(
        {file, fmt::format("{:.1f}", measures.at("time_s")),
         measures.contains("probability") ? fmt::format("{:.4g}", measures.at("probability")) : "-"});
  }
  return titled(title, long_table_of(escaped(rows), "numbers"));
}

void add_errors_fact(const TestResult& test, const char* kind, const char* title, TextTable& facts) {
  if (!test.parts.contains(kind)) return;
  const std::vector<PartScore>& errors = test.parts.at(kind);
  for (size_t i = 0; i < std::min(errors.size(), kMostNamedErrors); ++i)
    facts.push_back({i == 0 ? title : "",
                     fmt::format("{} at {:.1f} s", errors[i].name, errors[i].measures.at("time_s"))});
}

}  // namespace

void add_event_facts(const Results& results, KindSummary& summary) {
  const Trial& best = results.best.value();
  if (!best.detail.empty() && !best.tuned.empty()) summary.method_facts.push_back({"Warning", best.detail});
  const std::optional<TestResult>& test = results.test_result;
  if (!test || !test->parts.contains("event")) return;
  summary.headline_note =
      fmt::format(" with {:.3g} false alarms an hour", test->figures.at(kFalseAlarmRate).value);
  TextTable& facts = summary.test_facts;
  if (test->plots.contains(kSourceHours)) {
    facts.push_back(
        {"Streams", fmt::format("mixed from held-out clips, with {:.3g} hours of distinct background",
                                stored_field<double>(test->plots, kSourceHours))});
  }
  const std::optional<double> limit = results.setup.goal.limit_of(kFalseAlarmRate);
  if (limit && *limit > 0 && test->figures.at(kFalseAlarmRate).high > *limit) {
    const bool is_modelled = best.measures.contains(kHours) &&
                             *limit * best.measures.at(kHours) < kCountableAlarms && !best.tuned.empty() &&
                             best.measures.at(kFalseAlarmRate) > 0;
    facts.push_back({"Limit", fmt::format("the test does not prove the limit of {:g} an hour, which takes "
                                          "{:.3g} hours of new recordings with no false alarm",
                                          *limit, kProvingPeriods / *limit)});
    if (is_modelled)
      facts.push_back({"", "the validation data is too short as well, so its rate is extrapolated"});
  }
  add_errors_fact(*test, kFalseAlarmParts, "False alarms", facts);
  add_errors_fact(*test, kMissParts, "Misses", facts);
}

std::string event_charts(const TestResult& test) {
  return trade_off_plot(test) +
         side_by_side(error_table(test, kFalseAlarmParts, "The worst false alarms") +
                          error_table(test, kMissParts, "The worst misses"),
                      "wide") +
         gallery("Events over time",
                 "A grey span is when a true event may be reported, and a stroke is a report.",
                 stored_list<DrawnEvent>(test.plots, "events"), event_plot, "single");
}

}  // namespace motesmith
