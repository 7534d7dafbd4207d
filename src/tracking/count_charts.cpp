#include "tracking/count_charts.h"

#include <fmt/core.h>

#include "base/text.h"
#include "display/markup.h"
#include "display/plot.h"

namespace motesmith {
namespace {

constexpr size_t kMostShownCounts = 16;

struct RuleCount {
  std::string output, sequence;
  bool is_truth = false;
  double mean_error = 0;
  Trace given, truth;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RuleCount, output, sequence, is_truth, mean_error, given, truth)

Trace by_frame(const std::vector<float>& values, int first) {
  PlotPoints points(values.size());
  for (size_t i = 0; i < values.size(); ++i) points[i] = {first + i + 1, values[i]};
  return trace_of("", std::move(points));
}

std::string count_plot(const RuleCount& count) {
  Plot plot(fmt::format("{} in {}", count.output, count.sequence),
            count_scale("Frame", Bounds().add(count.truth.x)),
            count_scale("Value", Bounds{0, 1}.add(count.given.y).add(count.truth.y)));
  plot.stairs("underlay", count.truth);
  plot.stairs("front", count.given);
  plot.key("underlay", "on the true boxes");
  plot.key("front", "on the tracks");
  return plot.html();
}

}  // namespace

void add_rule_counts(const Clip& clip, const std::vector<RuleOutput>& outputs,
                     const std::vector<std::vector<float>>& given,
                     const std::vector<std::vector<float>>& truth, TestResult& test) {
  for (size_t i = 0; i < outputs.size() && test.plots["counts"].size() < kMostShownCounts; ++i) {
    double error = 0;
    for (int frame = 0; frame < clip.length(); ++frame) error += std::abs(given[i][frame] - truth[i][frame]);
    test.plots["counts"].push_back(RuleCount{outputs[i].name, clip.sequence->name, outputs[i].is_truth,
                                             error / clip.length(), by_frame(given[i], clip.first),
                                             by_frame(truth[i], clip.first)});
  }
}

TextTable count_facts(const TestResult& test) {
  TextTable facts;
  for (const RuleCount& count : stored_list<RuleCount>(test.plots, "counts")) {
    if (count.given.y.empty() || count.truth.y.empty()) continue;
    facts.push_back(
        {facts.empty() ? "Rules" : "",
         fmt::format("{} in {} ", count.output, count.sequence) +
             (count.is_truth
                  ? fmt::format("is right in {} of frames", percent(1 - count.mean_error))
                  : fmt::format("is off by {:.2f} on average, and ends at {:g} where the truth has {:g}",
                                count.mean_error, count.given.y.back(), count.truth.y.back()))});
  }
  return facts;
}

std::string count_charts(const TestResult& test) {
  return gallery("Rules", "The same rules are run on the tracks and on the true boxes.",
                 stored_list<RuleCount>(test.plots, "counts"), count_plot);
}

}  // namespace motesmith
