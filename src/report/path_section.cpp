#include "report/path_section.h"

#include <fmt/core.h>

#include <cmath>

#include "report/markup.h"

namespace motesmith {
namespace {

// North is up, and both axes have one scale.
std::string path_plot(const DrawnPath& path) {
  constexpr double kSide = 300, kMargin = 30;
  std::array low{HUGE_VALF, HUGE_VALF}, high{-HUGE_VALF, -HUGE_VALF};
  for (const std::vector<float>* line : {&path.truth, path.fused.empty() ? &path.inertial : &path.fused}) {
    for (size_t i = 0; i < line->size(); ++i) {
      low[i % 2] = std::min(low[i % 2], (*line)[i]);
      high[i % 2] = std::max(high[i % 2], (*line)[i]);
    }
  }
  const double extent = std::max({high[0] - low[0], high[1] - low[1], 0.01F}), scale = kSide / extent;
  const auto points = [&](const std::vector<float>& line, const char* form) {
    std::string text;
    for (size_t i = 0; i + 1 < line.size(); i += 2)
      text +=
          fmt::format(fmt::runtime(form), kMargin + kSide / 2 + scale * (line[i] - (low[0] + high[0]) / 2),
                      kMargin + kSide / 2 - scale * (line[i + 1] - (low[1] + high[1]) / 2));
    return text;
  };
  std::string svg = points(path.fixes, R"(<circle class="fix" cx="{:.1f}" cy="{:.1f}" r="1.5"/>)");
  for (const auto& [name, line] :
       {std::pair("truth", &path.truth), {"inertial", &path.inertial}, {"fused", &path.fused}})
    svg += fmt::format(R"(<polyline class="{}" points="{}"/>)", name, points(*line, "{:.1f},{:.1f} "));
  const double bar_m = std::pow(10, std::floor(std::log10(extent / 2)));
  return fmt::format(
      R"(<svg class="path" viewBox="0 0 360 360" role="img" aria-label="The journey {0}"><text class="axis" x="{1}" y="16">{0}</text>{2}<path class="truth" d="M{1} 352h{3:.1f}"/><text x="{1}" y="345">{4:g} m</text></svg>)",
      escaped(path.name), kMargin, svg, bar_m * scale, bar_m);
}

}  // namespace

std::string path_section(const Results& results) {
  const std::vector<DrawnPath>& paths = results.verdict.value().paths;
  if (paths.empty()) return "";
  std::string plots;
  for (const DrawnPath& path : paths) plots += path_plot(path) + "\n";
  const bool is_fused = std::ranges::any_of(paths, [](const DrawnPath& path) { return !path.fused.empty(); });
  return fmt::format(
      "<h2>Test journeys</h2>\n<p class=\"legend\"><i class=\"truth\"></i>truth <i "
      "class=\"inertial\"></i>inertial "
      "alone {}</p>\n<div class=\"plots courses\">\n{}</div>\n",
      is_fused ? R"(<i class="fused"></i>with fixes <i class="fix"></i>the fixes)" : "", plots);
}

}  // namespace motesmith
