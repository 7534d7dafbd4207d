#include "windowed/inspect_windows.h"

#include <fmt/core.h>

#include "base/text.h"
#include "data/text/names.h"
#include "target/board.h"

namespace motesmith {
namespace {

TextTable inspection_facts(const Inspection& seen) {
  const std::string contents = seen.example_rows > 0
                                   ? with_commas(seen.samples / seen.example_rows) + " examples"
                                   : with_commas(seen.samples) + " samples";
  TextTable facts{{"Medium", medium_name(seen.medium)},
                  {"Recordings", fmt::format("{}, with {}", with_commas(seen.recordings), contents)}};
  facts.push_back({"Files", fmt::format("{} read, {} skipped", with_commas(seen.plan.files_read),
                                        with_commas(std::ssize(seen.plan.skipped_files)))});
  if (!seen.targets.empty()) facts.push_back({"Targets", join(seen.targets)});
  facts.push_back({"Split", seen.split_method});
  if (seen.medium == Medium::image) {
    facts.push_back(
        {"Size", fmt::format("{} high, {} wide", seen.example_rows / seen.image_width, seen.image_width)});
  } else if (seen.medium != Medium::table) {
    facts.push_back({"Rate", seen.rate_hz > 0 ? fmt::format("{:g} Hz", seen.rate_hz) : "unknown"});
    for (const WindowShape& shape : seen.shapes) {
      facts.push_back({"Window", fmt::format("{} samples, every {}", shape.length, shape.stride)});
    }
  }
  return facts;
}

std::string plan_text(const LoadPlan& plan) {
  TextTable table{{"Plan", "How the files are read"}};
  for (const PlanEntry& entry : describe_plan(plan)) table.push_back({entry.name, entry.decision});
  return aligned(table);
}

Json plan_json(const LoadPlan& plan) {
  Json entries = Json::object();
  for (const PlanEntry& entry : describe_plan(plan))
    entries[entry.name] = {{"decision", entry.decision},
                           {"setting", entry.key.empty() ? Json() : Json(entry.setting())}};
  return entries;
}

// Names that share a reason share a row. It is empty if nothing was skipped.
std::string skipped_text(const std::string& heading, const std::vector<Skipped>& skipped) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const auto& [name, reason] : skipped) by_reason[reason].push_back(in_quotes(name));
  TextTable table{{heading, "Why"}};
  for (const auto& [reason, names] : by_reason)
    table.push_back({first_few(names), (names.size() > 1 ? "each " : "it ") + reason});
  return skipped.empty() ? "" : aligned(table) + "\n";
}

Json skipped_json(const std::vector<Skipped>& skipped) {
  Json entries = Json::array();
  for (const auto& [name, reason] : skipped) entries.push_back({{"name", name}, {"reason", reason}});
  return entries;
}

std::string inspection_text(const Inspection& seen, const TextTable& facts) {
  TextTable channels{{"Channel", "Mean"}},
      labels{{"Label", "Recordings", "Training windows", "Test windows"}};
  for (size_t i = 0; i < seen.channels.size(); ++i)
    channels.push_back({seen.channels[i], fmt::format("{:.4g}", seen.channel_mean[i])});
  for (const auto& [label, recordings] : seen.labels) {
    const WindowCounts windows = seen.windows.contains(label) ? seen.windows.at(label) : WindowCounts{};
    labels.push_back({seen.targets.empty() ? label : "(all)", with_commas(recordings),
                      with_commas(windows.train), with_commas(windows.test)});
  }
  TextTable events{{"Event", "In training", "In test"}};
  for (const auto& [name, counts] : seen.events)
    events.push_back({name, with_commas(counts.train), with_commas(counts.test)});
  return aligned(facts) + "\n" + plan_text(seen.plan) + "\n" +
         skipped_text("Skipped files", seen.plan.skipped_files) +
         skipped_text("Skipped columns", seen.plan.skipped_columns) + aligned(channels) + "\n" +
         aligned(labels) + (seen.events.empty() ? "" : "\n" + aligned(events));
}

}  // namespace

api::Answer inspect_windows(Task task, const KindHandler& handler, const OutputHead& head,
                            const Postprocessor& postprocessor) {
  const DataOptions options = task.data_within(task.limits.ram_bytes.value_or(0));
  const Inspection seen = inspect(head.load(task, options), options);
  // Rules and constraints are checked against the data, which takes no board.
  const bool has_more =
      !task.rules.text.empty() || !task.constraints.measures().empty() || !task.data.unlabelled.empty();
  if (has_more && !seen.shapes.empty()) {
    if (task.board.empty()) task.board = builtin_boards().at(0).name;
    handler.load(task);
  }
  Json windows = Json::object(), events = Json::object();
  for (const auto& [name, counts] : seen.events)
    events[name] = {{"train", counts.train}, {"test", counts.test}};
  for (const auto& [label, counts] : seen.windows)
    windows[label] = {{"train", counts.train}, {"test", counts.test}};
  Json fields{{"medium", medium_name(seen.medium)},
              {"recordings", seen.recordings},
              {"samples", seen.samples},
              {"channels", seen.channels},
              {"channel_mean", seen.channel_mean},
              {"rate_hz", seen.rate_hz > 0 ? Json(seen.rate_hz) : Json()},
              {"labels", seen.labels},
              {"plan", plan_json(seen.plan)},
              {"files_read", seen.plan.files_read},
              {"skipped_files", skipped_json(seen.plan.skipped_files)},
              {"skipped_columns", skipped_json(seen.plan.skipped_columns)},
              {"split", seen.split_method},
              {"windows", windows},
              {"events", events},
              {"warnings", seen.warnings}};
  TextTable facts = inspection_facts(seen);
  postprocessor.add_inspection(seen, fields, facts);
  return answer(fields, inspection_text(seen, facts), seen.warnings);
}

}  // namespace motesmith
