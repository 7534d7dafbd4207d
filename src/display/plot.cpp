#include "display/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>

#include "base/units.h"
#include "display/markup.h"

namespace motesmith {
namespace {

constexpr double kMostSteps = 5;

bool is_in_frame(double percentage) { return percentage > -0.01 && percentage < 100.01; }

std::string tip_of(std::string_view text) { return text.empty() ? "" : element("title", "", escaped(text)); }

// Widens bounds that are empty, or so narrow that their ticks would read alike.
Bounds widened(Bounds bounds) {
  if (bounds.low > bounds.high) return {0, 1};
  const double size = std::max(std::abs(bounds.low), std::abs(bounds.high));
  if (bounds.high - bounds.low > 1e-4 * size + FLT_MIN) return bounds;
  return size <= FLT_MIN ? Bounds{0, 1} : Bounds{bounds.low - size / 50, bounds.high + size / 50};
}

double tick_step(double span, double unit) {
  const double power = unit * std::pow(10, std::floor(std::log10(span / kMostSteps / unit)));
  for (const int digit : {1, 2, 5}) {
    if (span / (digit * power) <= kMostSteps + 1e-6) return digit * power;
  }
  return 10 * power;
}

Scale stepped_scale(std::string title, Bounds bounds, double step, const TickText& text) {
  Scale scale{std::move(title), bounds.low, bounds.high};
  const int64_t last = std::llround(std::floor(bounds.high / step + 1e-4));
  for (int64_t i = std::llround(std::ceil(bounds.low / step - 1e-4)); i <= last; ++i)
    scale.ticks.emplace_back(static_cast<double>(i) * step, text(static_cast<double>(i) * step));
  return scale;
}

}  // namespace

std::string plain_tick(double value) { return fmt::format("{:.6g}", value); }
std::string percent_tick(double share) { return fmt::format("{:.5g}%", 100 * share); }
std::string bytes_tick(double bytes) { return format_bytes(std::llround(bytes)); }

Bounds& Bounds::add(double value) {
  if (std::abs(value) <= FLT_MAX) *this = {std::min(low, value), std::max(high, value)};
  return *this;
}

Bounds& Bounds::add(const std::vector<float>& values) {
  for (const float value : values) add(value);
  return *this;
}

double Scale::share(double value) const {
  return is_logarithmic ? std::log(std::max(value, DBL_MIN) / low) / std::log(high / low)
                        : (value - low) / (high - low);
}

Scale linear_scale(std::string title, Bounds bounds, const TickText& text, double unit) {
  bounds = widened(bounds);
  const double step = tick_step(bounds.high - bounds.low, unit), half = step / 2;
  return stepped_scale(
      std::move(title),
      {std::floor(bounds.low / half + 1e-4) * half, std::ceil(bounds.high / half - 1e-4) * half}, step, text);
}

Scale count_scale(std::string title, Bounds bounds) {
  bounds.add(bounds.low + 1);
  bounds = widened(bounds);
  return stepped_scale(std::move(title), bounds, std::max(tick_step(bounds.high - bounds.low, 1), 1.0),
                       plain_tick);
}

Scale log_scale(std::string title, Bounds bounds, const TickText& text, double unit) {
  // Over a short range, the round numbers would be too few.
  if (bounds.low <= 0 || bounds.high < 5 * bounds.low)
    return linear_scale(std::move(title), bounds, text, unit);
  Scale scale{std::move(title), bounds.low / 1.3, bounds.high * 1.3, true};
  const bool is_wide = bounds.high > 300 * bounds.low;
  double last = -1;
  for (int power = static_cast<int>(std::floor(std::log10(scale.low / unit)));
       unit * std::pow(10, power) <= scale.high; ++power) {
    for (const int digit : {1, 2, 5}) {
      const double value = unit * digit * std::pow(10, power), place = scale.share(value);
      if (place < 0 || place > 1 || place < last + 0.9 / kMostSteps || (is_wide && digit > 1)) continue;
      last = place;
      scale.ticks.emplace_back(value, text(value));
    }
  }
  return scale;
}

std::pair<Scale, Scale> map_scales(std::string x_title, Bounds x, std::string y_title, Bounds y) {
  x = widened(x);
  y = widened(y);
  const double half = 0.55 * std::max(x.high - x.low, y.high - y.low);
  const auto around = [&](std::string title, const Bounds& bounds) {
    const double middle = (bounds.low + bounds.high) / 2;
    return stepped_scale(std::move(title), {middle - half, middle + half}, tick_step(2 * half, 1),
                         plain_tick);
  };
  return {around(std::move(x_title), x), around(std::move(y_title), y)};
}

void Plot::line(std::string_view style, const Trace& trace) {
  std::string points;
  for (size_t i = 0; i < std::min(trace.x.size(), trace.y.size()); ++i)
    points += fmt::format("{:.2f},{:.2f} ", left(trace.x[i]), top(trace.y[i]));
  if (!points.empty()) lines_ += fmt::format(R"(<polyline class="{}" points="{}"/>)", style, points);
}

void Plot::stairs(std::string_view style, const Trace& trace) {
  Trace steps;
  for (size_t i = 0; i < trace.x.size(); ++i) {
    steps.x.insert(steps.x.end(),
                   {trace.x[i], i + 1 < trace.x.size() ? trace.x[i + 1] : static_cast<float>(x_.high)});
    steps.y.insert(steps.y.end(), 2, trace.y.at(i));
  }
  line(style, steps);
}

void Plot::dot(std::string_view style, double x, double y, std::string_view tip,
               std::string_view attributes) {
  if (!is_in_frame(left(x)) || !is_in_frame(top(y))) return;
  marks_ += fmt::format(R"(<circle class="{}" cx="{:.2f}%" cy="{:.2f}%" r="3"{}>{}</circle>)", style, left(x),
                        top(y), attributes, tip_of(tip));
}

void Plot::box(std::string_view style, Bounds x, Bounds y, std::string_view tip) {
  marks_ +=
      fmt::format(R"(<rect class="{}" x="{:.2f}%" y="{:.2f}%" width="{:.2f}%" height="{:.2f}%">{}</rect>)",
                  style, left(x.low), top(y.high), std::max(left(x.high) - left(x.low), 0.2),
                  std::max(top(y.low) - top(y.high), 0.2), tip_of(tip));
}

void Plot::mark_x(double x, std::string_view text) {
  if (!is_in_frame(left(x))) return;
  marks_ += fmt::format(
      R"(<line class="mark" x1="{0:.2f}%" x2="{0:.2f}%" y2="100%"/><text x="{0:.2f}%" dx="-4" dy="14" text-anchor="end">{1}</text>)",
      left(x), escaped(text));
}

void Plot::mark_y(double y, std::string_view text) {
  if (!is_in_frame(top(y))) return;
  marks_ += fmt::format(
      R"(<line class="mark" y1="{0:.2f}%" y2="{0:.2f}%" x2="100%"/><text x="100%" y="{0:.2f}%" dy="-4" text-anchor="end">{1}</text>)",
      top(y), escaped(text));
}

void Plot::diagonal() { marks_ += R"(<line class="mark" y1="100%" x2="100%"/>)"; }

void Plot::key(std::string_view style, std::string_view text) {
  keys_ += element("span", "", element("i", style, "") + escaped(text)) + " ";
}

std::string Plot::html(std::string_view style) const {
  std::string grid;
  for (const auto& [x, text] : x_.ticks)
    grid += fmt::format(
        R"(<line x1="{0:.2f}%" x2="{0:.2f}%" y2="100%"/><text x="{0:.2f}%" y="100%" dy="17" text-anchor="middle">{1}</text>)",
        left(x), escaped(text));
  for (const auto& [y, text] : y_.ticks)
    grid += fmt::format(
        R"(<line y1="{0:.2f}%" y2="{0:.2f}%" x2="100%"/><text x="-8" y="{0:.2f}%" dy="4" text-anchor="end">{1}</text>)",
        top(y), escaped(text));
  return fmt::format(
      R"(<figure class="plot {}">{}<div class="y-title">{}</div><svg role="group" aria-label="{}"><g class="grid">{}</g>)"
      R"(<svg viewBox="0 0 100 100" preserveAspectRatio="none">{}</svg>{}</svg><div class="x-title">{}</div>{}</figure>)"
      "\n",
      style, title_.empty() ? "" : element("figcaption", "", escaped(title_)), escaped(y_.title),
      escaped(title_.empty() ? y_.title + " against " + x_.title : title_), grid, lines_, marks_,
      escaped(x_.title), keys_.empty() ? "" : element("div", "legend", keys_));
}

}  // namespace motesmith
