#include "display/markup.h"
#include "display/metrics.h"
#include "display/plot.h"
#include "report/sections.h"

namespace motesmith {
namespace {

std::string course_plot(const std::string& name, const std::vector<double>& amounts) {
  Trace trajectory;
  for (size_t i = 0; i < amounts.size(); ++i) {
    trajectory.x.push_back(static_cast<float>(i + 1) / static_cast<float>(amounts.size()));
    trajectory.y.push_back(static_cast<float>(amounts[i]));
  }
  Plot plot(name + " over the training", share_scale("Of the last fit"),
            linear_scale("Mean amount by which windows break it", Bounds{0, 0}.add(trajectory.y)));
  plot.line("front", trajectory);
  return plot.html();
}

}  // namespace

std::string constraint_section(const Results& results) {
  if (results.program().constraints.empty()) return "";
  const Trial& best = results.best.value();
  const std::map<std::string, Figure>& tested = results.test_result.value().figures;
  std::string html;
  for (const ConstraintNote& note : results.program().constraints) {
    TextTable rows{{"Of the quantised program", "Validation", "Test", "95% interval"}};
    for (const std::string& name : note.figures) {
      const auto figure = tested.find(name);
      const bool is_tested = figure != tested.end(), is_validated = best.measures.contains(name);
      if (!is_tested && !is_validated) continue;
      const bool has_interval = is_tested && figure->second.low < figure->second.high;
      rows.push_back(
          {metric_name(name), is_validated ? percent(best.measures.at(name)) : "-",
           is_tested ? percent(figure->second.value) : "-",
           has_interval ? percent(figure->second.low) + " to " + percent(figure->second.high) : "-"});
    }
    html += element("pre", "", escaped(note.text)) + table_of(escaped(rows), "numbers");
  }
  std::string plots;
  for (const auto& [name, amounts] : best.violations)
    plots += amounts.empty() ? "" : course_plot(name, amounts);
  return html + side_by_side(plots);
}

}  // namespace motesmith
