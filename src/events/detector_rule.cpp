#include "events/detector_rule.h"

#include <fmt/core.h>

#include "data/alarms/detection.h"

namespace motesmith {

// The evidence is the log-odds, since a useful threshold on a probability lies too near 1 to tune or to
// write.
rules::Script with_detector_rule(const rules::Script& script, const Dataset& data) {
  if (data.detected.empty() || script.find(data.detected)) return script;
  const double stride_s = detector_stride_rows(data, data.default_window) / data.rate_hz;
  const double window_s = data.default_window / data.rate_hz;
  const auto time = [](double seconds) { return fmt::format("{:.3g}s", seconds); };
  const std::string text = fmt::format(
      "param threshold = 2.0 in -8.0..24.0\n"
      "param smoothing = {} in {}..{}\n"
      "param hold = {} in {}..{}\n"
      "param rest = {} in {}..{}\n"
      "evidence = (log({label}) - log({background})) smoothed smoothing\n"
      "output {label} = ((evidence > threshold) for hold) in last rest\n",
      time(stride_s / 2), time(stride_s / 8), time(stride_s * 6), time(stride_s * 2), time(stride_s),
      time(stride_s * 8), time(window_s), time(window_s / 4), time(window_s * 2),
      fmt::arg("label", rules::written(data.detected)), fmt::arg("background", kBackgroundLabel));
  return rules::with_more(script, {"objective.detect", text});
}

}  // namespace motesmith
