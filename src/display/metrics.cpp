#include "display/metrics.h"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "display/text_table.h"

namespace motesmith {
namespace {

constexpr const char* kOneEventPrefix = "f1 of ";

constexpr Metric kMetrics[] = {
    {"event_recall", "event recall", "Recall", MetricUnit::share, true},
    {"false_alarms_per_hour", "false alarms an hour", nullptr, MetricUnit::amount, true},
    {"event_precision", "event precision", "Precision", MetricUnit::share, true},
    {"event_f1", "event F1", "F1", MetricUnit::share, true},
    {"delay_s", "seconds of delay", "Delay, s", MetricUnit::amount, true},
    {"events", "events", nullptr, MetricUnit::count},
    {"hours", "hours of streams", nullptr, MetricUnit::amount, true},
    {"mota", "MOTA", "MOTA", MetricUnit::share, true},
    {"mota_idf1", "mean of MOTA and IDF1", nullptr, MetricUnit::share, true},
    {"idf1", "IDF1", "IDF1", MetricUnit::share, true},
    {"accuracy", "accuracy", "Accuracy", MetricUnit::share, true},
    {"balanced_accuracy", "balanced accuracy", "Balanced", MetricUnit::share, true},
    {"exact_match", "exactly right", "Exact"},
    {"f1", "mean F1", "F1"},
    {"f1_against_rules", "event F1 against the rules", nullptr, MetricUnit::share, true},
    {"label_accuracy", "of labels right", "Labels right"},
    {"mae", "mean absolute error", "MAE", MetricUnit::amount},
    {"r2", "R²", "R²", MetricUnit::share, true},
    {"rmse", "RMSE", "RMSE", MetricUnit::amount},
    {"path_accuracy", "path accuracy"},
    {"fused_ate_m", "trajectory error with fixes", "With fixes", MetricUnit::metres, true},
    {"gps_ate_m", "trajectory error of holding the last fix", "Last fix", MetricUnit::metres, true},
    {"ate_m", "trajectory error with no fixes", "No fixes", MetricUnit::metres, true},
    {"rte_m", "relative trajectory error with no fixes", "Relative", MetricUnit::metres, true},
    {"coverage", "of true positions within the filter's 95% ellipse", "In ellipse", MetricUnit::share, true},
    {"auc", "AUC", "AUC", MetricUnit::share, true},
    {"recording_auc", "AUC of recordings' mean scores"},
    {"precision", "precision", "Precision"},
    {"recall", "recall at the shipped threshold", "Recall"},
    {"false_positive_rate", "false positives at the shipped threshold", "False alarms"},
    {"fpr_at_recall", "false positives at the recall asked for"},
    {"known_accuracy", "accuracy with no answer \"unknown\""},
    {"known_refused", "of known windows answered \"unknown\""},
    {"unlabelled_known", "of unlabelled windows taken as known"},
    {"unknown_auc", "AUC of known against unknown"},
    {"unknown_fpr95", "of unknown windows pass where 95% of known ones do"},
    {"unknown_recall", "of unknown windows answered \"unknown\""},
    {"agreement", "agreement under attack"},
    {"attacked_accuracy", "accuracy under attack"},
    {"found", "found", "Found", MetricUnit::count},
    {"missed", "missed", "Missed", MetricUnit::count},
    {"false_alarms", "false alarms", "False alarms", MetricUnit::count},
    {"false_reports", "false reports", "False", MetricUnit::count},
    {"switches", "switches", "Switches", MetricUnit::count},
};

}  // namespace

std::span<const Metric> all_metrics() { return kMetrics; }

const Metric* find_metric(const std::string& name) {
  const Metric* found = std::ranges::find(kMetrics, name, &Metric::name);
  return found == std::end(kMetrics) ? nullptr : found;
}

size_t metric_rank(const std::string& name) {
  const Metric* metric = find_metric(name.starts_with(kOneEventPrefix) ? "event_f1" : name);
  return metric ? metric - kMetrics : std::size(kMetrics);
}

std::string metric_name(const std::string& name) {
  if (constexpr std::string_view kEnding = "_violations"; name.ends_with(kEnding))
    return "violations of " + name.substr(0, name.size() - kEnding.size());
  if (name.starts_with(kOneEventPrefix)) return "F1" + name.substr(2);
  const Metric* metric = find_metric(name);
  return metric ? metric->title : name;
}

std::string figure_text(const std::string& name, double value) {
  const Metric* metric = find_metric(name);
  switch (metric ? metric->unit : MetricUnit::share) {
    case MetricUnit::amount:
      return fmt::format("{:.4g}", value);
    case MetricUnit::metres:
      return fmt::format("{:.3g} m", value);
    case MetricUnit::count:
      return with_commas(std::llround(value));
    case MetricUnit::share:
      break;
  }
  return percent(value);
}

}  // namespace motesmith
