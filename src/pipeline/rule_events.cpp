#include "pipeline/rule_events.h"

#include <fmt/core.h>

#include "base/units.h"
#include "compile/passes/layer_values.h"

namespace motesmith {

RuleEvents::RuleEvents(const Setup& setup, const Shipment& shipment, Device* device, bool explains)
    : outputs_(rule_outputs(shipment.program)),
      run_(stream_on(device, setup, shipment.program, shipment.window.stride)),
      window_(shipment.window),
      rate_hz_(setup.rate_hz) {
  if (!explains) return;
  Program probed = shipment.program;
  Graph& follow = std::ranges::find(probed.entries, kFollowEntry, &Entry::name)->graph;
  parts_ = schedule(follow);
  std::erase_if(parts_,
                [](const Value& node) { return !is_op(node, ops::kQuoted) || node->type.count() != 1; });
  follow.outputs = parts_;
  run_parts_ = host_stream(probed);
}

void RuleEvents::explain(const std::vector<float>& values, size_t result, const RuleOutput& output,
                         TimedEvent& event) const {
  const auto time_of = [&](size_t results) {
    return rate_hz_ > 0 ? format_seconds(static_cast<double>(results) * window_.stride / rate_hz_)
                        : fmt::format("{} results", results);
  };
  for (const Value& part : schedule({{}, {output.value->inputs[0]}})) {
    const size_t column = std::ranges::find(parts_, part) - parts_.begin();
    if (column == parts_.size()) continue;
    const auto value_at = [&](size_t when) { return values[when * parts_.size() + column]; };
    size_t alike = 1;
    while (alike <= result && value_at(result - alike) == value_at(result)) ++alike;
    const std::string standing = part->integer("is_truth") == 0 ? fmt::format("{:.4g}", value_at(result))
                                 : value_at(result) != 0
                                     ? alike == 1 ? "true, just now" : "true for " + time_of(alike)
                                 : alike > result ? "false so far"
                                                  : "false, and last true " + time_of(alike) + " ago";
    const std::pair reason(part->text("text"), standing);
    if (std::ranges::count(event.reasons, reason) == 0) event.reasons.push_back(reason);
  }
}

void RuleEvents::run(const Bytes& samples, std::span<Prediction> predictions,
                     std::vector<TimedEvent>& events) const {
  const std::vector<float> results = run_(samples, {}),
                           parts = run_parts_ ? run_parts_(samples, {}) : std::vector<float>();
  const size_t width = results.size() / predictions.size();
  std::map<size_t, size_t> open;  // by output, its event
  for (size_t result = 0; result < predictions.size(); ++result) {
    Prediction& prediction = predictions[result];
    const std::span<const float> row = std::span(results).subspan(result * width, width);
    prediction.outputs.assign(row.begin(), row.end() - std::ssize(outputs_));
    prediction.rules.assign(row.end() - std::ssize(outputs_), row.end());
    const std::optional<double> now_s =
        prediction.start_s ? std::optional(*prediction.start_s + window_.length / rate_hz_) : std::nullopt;
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (!outputs_[i].is_truth || (prediction.rules[i] != 0) == open.contains(i)) continue;
      if (const auto ended = open.extract(i)) {
        events[ended.mapped()].end_s = now_s;
        continue;
      }
      open[i] = events.size();
      events.push_back({prediction.file, outputs_[i].name, prediction.start_row + window_.length, now_s});
      if (run_parts_) explain(parts, result, outputs_[i], events.back());
    }
  }
}

}  // namespace motesmith
