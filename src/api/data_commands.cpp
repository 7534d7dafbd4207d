#include <fmt/core.h>

#include "api/odometry_commands.h"
#include "api/tracking_commands.h"
#include "base/text.h"
#include "data/inspect.h"
#include "pipeline/search_loop.h"
#include "report/wording.h"
#include "target/board.h"
#include "task/init.h"
#include "task/task.h"

namespace motesmith::api {
namespace {

TextTable inspection_facts(const Inspection& seen) {
  const std::string contents = seen.example_rows > 0
                                   ? with_commas(seen.samples / seen.example_rows) + " examples"
                                   : with_commas(seen.samples) + " samples";
  TextTable facts{{"Medium", medium_name(seen.medium)},
                  {"Recordings", fmt::format("{}, with {}", with_commas(seen.recordings), contents)}};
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
  if (seen.imu) std::ranges::copy(inertia_facts(seen), std::back_inserter(facts));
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

std::string inspection_text(const Inspection& seen) {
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
  return aligned(inspection_facts(seen)) + "\n" + plan_text(seen.plan) + "\n" + aligned(channels) + "\n" +
         aligned(labels) + (seen.events.empty() ? "" : "\n" + aligned(events));
}

}  // namespace

Answer init(const Path& data, const std::string& board, const Path& task_file) {
  if (is_taken(task_file))
    throw InputError(task_file.string(), "the file exists already",
                     "Remove it, or give another name with --out.");
  if (!board.empty()) load_board(board);
  write_file(task_file, draft_task(data, task_file, board));
  const std::string file = shell_word(task_file.string());
  return answer(
      {{"task", task_file.string()}},
      fmt::format(
          "Wrote {0}. Read it through, then:\n  motesmith inspect {0}\n  motesmith search {0} --out run\n",
          file));
}

Answer inspect(const Path& source, const std::optional<Path>& data) {
  Task task = load_task(source);
  task.data.path = data.value_or(task.data.path);
  if (task.data.kind == Kind::track) return inspect_footage(task);
  const Inspection seen = motesmith::inspect(task.data_within(task.limits.ram_bytes.value_or(0)));
  // Rules and constraints are checked against the data, which takes no board.
  const bool has_more =
      !task.rules.text.empty() || !task.constraints.measures().empty() || !task.data.unlabelled.empty();
  if (has_more && !seen.shapes.empty()) {
    if (task.board.empty()) task.board = builtin_boards().at(0).name;
    load_problem(task);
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
              {"split", seen.split_method},
              {"windows", windows},
              {"events", events},
              {"plan", plan_json(seen.plan)},
              {"warnings", seen.warnings}};
  if (seen.imu) fields["odometry"] = inertia_json(seen);
  Answer result = answer(fields, inspection_text(seen));
  add_warnings(result, seen.warnings);
  return result;
}

}  // namespace motesmith::api
