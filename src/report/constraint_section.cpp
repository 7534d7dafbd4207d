#include "report/constraint_section.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/markup.h"
#include "report/wording.h"

namespace motesmith {
namespace {

std::string course_plot(const std::string& name, const std::vector<double>& amounts) {
  constexpr double kStart = 52, kWidth = 288, kFloor = 150, kHeight = 120;
  const double most = std::max(std::ranges::max(amounts), 1e-9);
  std::string svg = fmt::format(R"(<text class="axis" x="{}" y="16">{}</text>)", kStart, escaped(name)),
              points;
  for (const double share : {0.0, 0.5, 1.0}) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0} {1}h{2}"/><text x="{3}" y="{1}" dy="4" text-anchor="end">{4:.2g}</text><text x="{5}" y="{6}" text-anchor="middle">{7:.0f}%</text>)",
        kStart, kFloor - share * kHeight, kWidth, kStart - 6, share * most, kStart + share * kWidth,
        kFloor + 18, 100 * share);
  }
  for (size_t i = 0; i < amounts.size(); ++i) {
    points += fmt::format("{:.1f},{:.1f} ",
                          kStart + kWidth * static_cast<double>(i + 1) / static_cast<double>(amounts.size()),
                          kFloor - kHeight * amounts[i] / most);
  }
  return fmt::format(
      R"(<svg viewBox="0 0 360 180" role="img" aria-label="{} over the training">{}<polyline class="stairs" points="{}"/></svg>)",
      escaped(name), svg, points);
}

}  // namespace

std::string constraint_section(const Results& results) {
  if (results.setup.constraints.empty()) return "";
  const Trial& best = results.best.value();
  const std::map<std::string, Figure>& tested = results.verdict.value().figures;
  std::string html = "<h2>Constraints</h2>\n";
  for (const ConstraintNote& note : results.setup.constraints) {
    TextTable rows{{"Of the quantised program", "Validation", "Test", "95% interval"}};
    for (const std::string& name : note.figures) {
      const auto figure = tested.find(name);
      const bool is_tested = figure != tested.end(), is_validated = best.measures.contains(name);
      if (!is_tested && !is_validated) continue;
      // Where every resampling agrees, as with no errors at all, they say nothing of the uncertainty.
      const bool has_interval = is_tested && figure->second.low < figure->second.high;
      rows.push_back(
          {metric_name(name), is_validated ? percent(best.measures.at(name)) : "-",
           is_tested ? percent(figure->second.value) : "-",
           has_interval ? percent(figure->second.low) + " to " + percent(figure->second.high) : "-"});
    }
    html += "<pre class=\"scroll\">" + escaped(note.text) + "</pre>\n" + html_table(rows, true);
  }
  std::string plots;
  for (const auto& [name, amounts] : best.violations)
    plots += amounts.empty() ? "" : course_plot(name, amounts) + "\n";
  if (plots.empty()) return html;
  return html +
         "<p>The mean amount by which training windows broke each, from the start of the last fit to its "
         "end.</p>\n<div class=\"plots courses\">\n" +
         plots + "</div>\n";
}

}  // namespace motesmith
