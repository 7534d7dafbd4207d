#pragma once

#include <span>
#include <string>

namespace motesmith {

enum class MetricUnit { share, amount, metres, count };

// How a metric is shown.
struct Metric {
  const char* name;
  const char* title;              // in a sentence, after its value
  const char* heading = nullptr;  // of its column in a table of parts; null if it gets none
  MetricUnit unit = MetricUnit::share;
  bool is_validated = false;  // a trial may have it among its measures, with no constraints
};

// In the order that they are shown.
std::span<const Metric> all_metrics();
// Null for a name that is not in the table, such as a user's own measure.
const Metric* find_metric(const std::string& name);
// Its place in that order. Unknown names come last.
size_t metric_rank(const std::string& name);
// For example, "balanced accuracy".
std::string metric_name(const std::string& name);
// The value with its unit. That of an unknown metric is shown as a percentage.
std::string figure_text(const std::string& name, double value);

}  // namespace motesmith
