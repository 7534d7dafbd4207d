#include <fmt/core.h>

#include "display/markup.h"
#include "display/plot.h"
#include "report/sections.h"

namespace motesmith {
namespace {

std::string sureness_plot(const Trace& curve) {
  if (curve.x.size() < 2 || Bounds().add(curve.y).low == 1) return "";
  Plot plot("What refusing the least sure answers would buy", share_scale("Test windows answered"),
            linear_scale("Accuracy of those", Bounds{0.98, 1}.add(curve.y), percent_tick));
  plot.line("front", curve);
  return plot.html();
}

std::string roc_plot(const TestResult& test_result) {
  if (test_result.findings.roc.x.empty()) return "";
  Plot plot("ROC curve", share_scale("Normal windows that alarm"),
            share_scale("Anomalous windows that alarm"));
  plot.diagonal();
  plot.line("front", test_result.findings.roc);
  const auto alarm_share = [&](size_t label) {
    const std::vector<int>& counts = test_result.confusion.at(label);
    return static_cast<double>(counts.at(1)) / (counts.at(0) + counts.at(1));
  };
  plot.dot("best", alarm_share(0), alarm_share(1));
  plot.key("best", "the shipped threshold");
  return plot.html();
}

std::string alarm_plot(const std::vector<Trace>& rates) {
  if (rates.empty()) return "";
  Bounds thresholds{1, 1};
  for (const Trace& rate : rates) thresholds.add(rate.x);
  Plot plot("What another threshold would do", log_scale("Threshold on the score", thresholds),
            share_scale("Test windows that alarm"));
  for (const Trace& rate : rates) {
    const char* style = rate.name == kNormalLabel ? "front" : "best";
    plot.line(style, rate);
    if (!rate.x.empty()) plot.key(style, rate.name);
  }
  plot.mark_x(1, "shipped");
  return plot.html();
}

std::string precision_plot(const Trace& curve) {
  Plot plot(curve.name, share_scale("Recall"), share_scale("Precision"));
  // A threshold's precision holds for all the recall that it adds.
  Trace steps = curve;
  steps.x.insert(steps.x.begin(), 0);
  steps.x.pop_back();
  plot.stairs("front", steps);
  return plot.html();
}

std::string fit_plot(const Trace& fit) {
  const Bounds values = Bounds().add(fit.x).add(fit.y);
  Plot plot(fit.name, linear_scale("Truth", values), linear_scale("Output", values));
  for (size_t i = 0; i < fit.x.size(); ++i) plot.dot("sample", fit.x[i], fit.y.at(i));
  plot.diagonal();
  return plot.html("square");
}

std::string event_plot(const DrawnEvent& drawn) {
  Plot plot(drawn.event + " in " + drawn.recording, linear_scale("Seconds", {drawn.start_s, drawn.end_s}),
            {.ticks = {{0.72, "true"}, {0.28, "reports"}}});
  for (size_t i = 0; i < drawn.allowed.x.size(); ++i)
    plot.box("complete", {drawn.allowed.x[i], drawn.allowed.y.at(i)}, {0.55, 0.9});
  for (const float time : drawn.alarms)
    plot.box("best", {time, time}, {0.1, 0.62}, fmt::format("{:.1f} s", time));
  return plot.html("strip");
}

std::string sequence_plots(const DrawnSequence& drawn) {
  Bounds across, down;
  for (const auto* courses : {&drawn.objects, &drawn.tracks}) {
    for (const Trace& trajectory : *courses) {
      across.add(trajectory.x);
      down.add(trajectory.y);
    }
  }
  auto [x, y] = map_scales("Pixels across", across, "Pixels down", down);
  std::swap(y.low, y.high);
  Plot courses(drawn.name + ": centres of boxes", x, y);
  for (const Trace& object : drawn.objects) courses.line("underlay", object);
  for (size_t i = 0; i < drawn.tracks.size(); ++i) courses.line(fmt::format("hue{}", i % 8), drawn.tracks[i]);
  courses.key("underlay", "truth");
  courses.key("hue0", "tracks, a colour each");
  Plot counts(
      drawn.name + ": boxes in each frame", count_scale("Frame", Bounds().add(drawn.object_counts.x)),
      count_scale(
          "Boxes",
          Bounds{0, 0}.add(std::max(Bounds().add(drawn.object_counts.y).add(drawn.track_counts.y).high, 0.0) +
                           1)));
  counts.stairs("underlay", drawn.object_counts);
  counts.stairs("front", drawn.track_counts);
  counts.key("underlay", "truth");
  counts.key("front", "tracked");
  return courses.html("square") + counts.html("square");
}

Trace unzipped(const std::vector<float>& line) {
  Trace trace;
  for (size_t i = 0; i < line.size() / 2 * 2; ++i) (i % 2 == 0 ? trace.x : trace.y).push_back(line[i]);
  return trace;
}

void add_estimates(Plot& plot, const Trace& inertial, const Trace& fused) {
  plot.line("inertial", inertial);
  plot.line("fused", fused);
  plot.key("inertial", "inertial alone");
  if (!fused.x.empty()) plot.key("fused", "with fixes");
}

std::string journey_plot(const DrawnPath& path) {
  const Trace truth = unzipped(path.truth), inertial = unzipped(path.inertial), fused = unzipped(path.fused),
              fixes = unzipped(path.fixes);
  // Where there are fixes, a path without them may drift out of the picture.
  const Trace& framed = fused.x.empty() ? inertial : fused;
  const auto [east, north] = map_scales("Metres east", Bounds().add(truth.x).add(framed.x), "Metres north",
                                        Bounds().add(truth.y).add(framed.y));
  Plot plot(path.name, east, north);
  plot.line("truth", truth);
  plot.key("truth", "truth");
  add_estimates(plot, inertial, fused);
  for (size_t i = 0; i < fixes.x.size(); ++i) plot.dot("fix", fixes.x[i], fixes.y[i]);
  if (!fixes.x.empty()) plot.key("fix", "fixes");
  return plot.html("square");
}

std::string drift_plot(const std::string& name, const Trace& inertial, const Trace& fused) {
  Plot plot(name + ": error", linear_scale("Seconds", Bounds{0, 0}.add(inertial.x)),
            linear_scale("Metres from the truth", Bounds{0, 0}.add(inertial.y).add(fused.y)));
  add_estimates(plot, inertial, fused);
  return plot.html("square");
}

template <class Item>
std::string gallery(const char* title, const char* note, const std::vector<Item>& items,
                    std::string (*draw)(const Item&), const char* style = "") {
  std::string plots;
  for (const Item& item : items) plots += draw(item);
  return plots.empty() ? "" : titled(title, element("p", "note", note) + side_by_side(plots, style));
}

}  // namespace

std::string kind_plots(const TestResult& test_result) {
  const Findings& found = test_result.findings;
  std::string journeys;
  for (size_t i = 0; i < test_result.paths.size(); ++i) {
    journeys += journey_plot(test_result.paths[i]);
    if (i < found.drifts.size())
      journeys += drift_plot(test_result.paths[i].name, found.drifts[i], found.fused_drifts.at(i));
  }
  return side_by_side(sureness_plot(found.sureness) + roc_plot(test_result) + alarm_plot(found.alarm_rates),
                      "wide") +
         gallery("Precision against recall", "Of each label, as its threshold falls.", found.precision_curves,
                 precision_plot) +
         gallery("Output against truth",
                 "An even sample of the test windows. A perfect output lies on the diagonal.", found.fits,
                 fit_plot) +
         gallery("Events over time",
                 "A grey span is when a true event may be reported, and a stroke is a report.", found.events,
                 event_plot, "single") +
         gallery("Test sequences", "A change of colour along one object is a change of identity.",
                 found.sequences, sequence_plots, "pairs") +
         titled("Test journeys", side_by_side(journeys, "pairs"));
}

}  // namespace motesmith
