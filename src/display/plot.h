#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "display/trace.h"

// The report's plots. Marks are placed by percentages, so a plot takes any width while its text keeps its
// size. A `style` is a class of report.css.
namespace motesmith {

using TickText = std::function<std::string(double)>;
std::string plain_tick(double value);
std::string percent_tick(double share);
std::string bytes_tick(double bytes);

// The least and the greatest of what it has seen.
struct Bounds {
  double low = HUGE_VAL, high = -HUGE_VAL;

  Bounds& add(double value);
  Bounds& add(const std::vector<float>& values);
};

struct Scale {
  std::string title;
  double low = 0, high = 1;
  bool is_logarithmic = false;
  std::vector<std::pair<double, std::string>> ticks;

  // From 0 at `low` to 1 at `high`.
  double share(double value) const;
};

// Both have few enough ticks for a phone. They are at 1, 2 or 5 times `unit` and a power of ten.
Scale linear_scale(std::string title, Bounds bounds, const TickText& text = plain_tick, double unit = 1);
Scale log_scale(std::string title, Bounds bounds, const TickText& text = plain_tick, double unit = 1);
// Of whole numbers.
Scale count_scale(std::string title, Bounds bounds);
inline Scale share_scale(std::string title) { return linear_scale(std::move(title), {0, 1}, percent_tick); }
// The two axes of a map, with one length of unit if the plot has the style "square".
std::pair<Scale, Scale> map_scales(std::string x_title, Bounds x, std::string y_title, Bounds y);

class Plot {
 public:
  Plot(std::string title, Scale x, Scale y) : title_(std::move(title)), x_(std::move(x)), y_(std::move(y)) {}

  // A line is cut off at the frame, and a dot outside it is left out.
  void line(std::string_view style, const Trace& trace);
  // Holds each value until the next, and the last to the frame.
  void stairs(std::string_view style, const Trace& trace);
  void dot(std::string_view style, double x, double y, std::string_view tip = "",
           std::string_view attributes = "");
  void box(std::string_view style, Bounds x, Bounds y, std::string_view tip = "");
  // Dashed and named lines across the frame, if they lie within it.
  void mark_x(double x, std::string_view text);
  void mark_y(double y, std::string_view text);
  void diagonal();
  // Adds to the legend.
  void key(std::string_view style, std::string_view text);

  std::string html(std::string_view style = "") const;

 private:
  double left(double x) const { return 100 * x_.share(x); }
  double top(double y) const { return 100 - 100 * y_.share(y); }

  std::string title_;
  Scale x_, y_;
  std::string lines_, marks_, keys_;
};

}  // namespace motesmith
