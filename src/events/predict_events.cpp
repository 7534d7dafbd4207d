#include "events/predict_events.h"

#include <fmt/core.h>
#include <sstream>
#include "events/rule_events.h"
#include "windowed/front_ends/program_input.h"

namespace motesmith {
namespace {

std::string events_text(const std::vector<TimedEvent>& events) {
  if (events.empty()) return "No rule fired.\n";
  const auto time = [](double seconds) { return fmt::format("{:.2f} s", seconds); };
  TextTable table{{"File", "Event", "From", "To"}};
  for (const TimedEvent& event : events)
    table.push_back({event.file, event.name,
                     event.start_s ? time(*event.start_s) : fmt::format("row {}", event.row),
                     event.end_s ? time(*event.end_s) : ""});
  std::istringstream lines(aligned(table));
  std::string text;
  for (size_t row = 0; row < table.size(); ++row) {
    std::string line;
    std::getline(lines, line);
    TextTable reasons;
    if (row > 0) {
      for (const auto& [part, value] : events[row - 1].reasons) reasons.push_back({part, value});
    }
    text += line + "\n" + aligned(reasons, "    ");
  }
  return text;
}

Json events_json(const std::vector<TimedEvent>& events, bool explains) {
  Json list = Json::array();
  for (const TimedEvent& event : events) {
    list.push_back({{"file", event.file},
                    {"event", event.name},
                    {"start_s", value_or_null(event.start_s)},
                    {"end_s", value_or_null(event.end_s)},
                    {"row", event.row}});
    if (explains) list.back()["why"] = Json::array();
    for (const auto& [part, value] : event.reasons)
      list.back()["why"].push_back({{"part", part}, {"value", value}});
  }
  return list;
}

}  // namespace

api::Answer predict_events(const PredictRequest& request, const OutputHead& head) {
  const RuleEvents rules(request);
  std::vector<TimedEvent> events;
  std::vector<float> values;
  const Predictions found = predict_files(
      request, [&](const Dataset& data, std::span<const Window> windows, std::span<Prediction> predictions) {
        for (const Rows& rows : rows_by_segment(windows)) {
          const Segment& segment = data.segments[windows[rows[0]].segment];
          const Bytes samples = program_input(data, segment, 0, segment.rows, request.setup.count_scales);
          std::ranges::copy(rules.run(samples, predictions.subspan(rows[0], rows.size()), events),
                            std::back_inserter(values));
        }
      });

  PredictionTable table(request.setup, head, found);
  const std::vector<RuleOutput> outputs = rule_outputs(request.deployment.program);
  for (const RuleOutput& output : outputs) table.rows[0].push_back(output.name);
  Json& predictions = table.fields["predictions"];
  for (size_t at = 0; at < values.size(); ++at) {
    const size_t window = at / outputs.size();
    const RuleOutput& output = outputs[at % outputs.size()];
    const char* truth = values[at] != 0 ? "true" : "-";
    predictions[window]["rules"][output.name] = output.is_truth ? Json(values[at] != 0) : Json(values[at]);
    table.rows[window + 1].push_back(output.is_truth ? truth : fmt::format("{:.5g}", values[at]));
  }
  table.fields["events"] = events_json(events, request.explains);

  const auto truths = std::ranges::count(outputs, true, &RuleOutput::is_truth);
  if (truths == 0) return answer(table.fields, table.text(found), found.warnings);
  // Where all the outputs are events, they are the answer, and a line for each window would bury it. An
  // anomaly detector's scores are an answer too.
  const bool has_only_events = truths == std::ssize(outputs) && !head.traits.is_one_class;
  const std::string windows = has_only_events ? "" : table.text(found) + "\n";
  return answer(table.fields, windows + events_text(events), found.warnings);
}

}  // namespace motesmith
