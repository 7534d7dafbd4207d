#include "data/detect/load_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/toml_table.h"
#include "data/text/column_names.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

PlanEntry files_entry(const LoadPlan& plan) {
  if (!plan.file_pattern.empty())
    return {"files", "those that match " + plan.file_pattern, "files", to_toml_string(plan.file_pattern)};
  return {"files", plan.extension.empty() ? "no extension" : "in the format " + plan.extension};
}

// Returns the word that data.time_unit has for the unit, or nothing if it has none.
std::string time_unit_word(double unit_s) {
  for (const char* word : {"s", "ms", "us", "ns"}) {
    if (seconds_in(word) == unit_s) return word;
  }
  return unit_s == kSecondsInDay ? "days" : "";
}

PlanEntry time_entry(const LoadPlan& plan) {
  std::set<std::string> columns;
  std::set<double> units;
  for (const TimeColumnUse& column : plan.time_columns) {
    std::string text =
        column.name.empty() ? "the serial monitor's stamps" : "the column " + in_quotes(column.name);
    if (column.unit_s > 0) {
      const std::string word = time_unit_word(column.unit_s);
      text += word.empty() ? fmt::format(", in units of {:g} s", column.unit_s) : ", in " + word;
      units.insert(column.unit_s);
    }
    columns.insert(text);
  }
  PlanEntry entry{"time",
                  columns.empty() ? "no time column is used" : join({columns.begin(), columns.end()}, "; ")};
  // The setting applies to every file, so it cannot state units that differ.
  if (units.size() == 1 && std::ranges::any_of(plan.time_columns, &TimeColumnUse::needs_unit_setting)) {
    entry.key = "time_unit";
    entry.value = to_toml_string(time_unit_word(*units.begin()));
  }
  return entry;
}

PlanEntry rate_entry(const LoadPlan& plan) {
  if (plan.rate_hz == 0) return {"rate", "unknown"};
  return {"rate", fmt::format("{:g} Hz{}", plan.rate_hz,
                              plan.reading.common_hz > 0 ? "; recordings at other rates are resampled" : "")};
}

std::string label_source_text(LabelSource source, const LoadPlan& plan) {
  const bool is_in_pattern = plan.file_pattern.find("{label}") != std::string::npos;
  switch (source) {
    case LabelSource::label_file:
      return plan.label_file.empty() ? "from the marks beside each recording"
                                     : "from the file " + in_quotes(plan.label_file);
    case LabelSource::folders:
      return is_in_pattern ? "from {label} in the paths" : "from the folders' names";
    case LabelSource::file_names:
      return is_in_pattern ? "from {label} in the paths" : "from the file names";
    case LabelSource::column:
      return "from the column " + in_quotes(plan.label_column);
    case LabelSource::examples:
      return "from the labels that are stored with the examples";
    case LabelSource::manifest:
      return "from " + plan.manifest;
    case LabelSource::targets:
      break;
  }
  return "none, since the task predicts targets";
}

PlanEntry labels_entry(const LoadPlan& plan) {
  std::vector<std::string> sources;
  sources.reserve(plan.label_sources.size());
  for (const LabelSource source : plan.label_sources) sources.push_back(label_source_text(source, plan));
  PlanEntry entry{"labels", join(sources, "; ")};
  // Setting data.label_file stops .npy arrays from being paired by their names.
  if (!plan.label_file.empty() && plan.extension != ".npy") {
    entry.key = "label_file";
    entry.value = to_toml_string(plan.label_file);
  }
  return entry;
}

std::string group_source_text(const LoadPlan& plan) {
  switch (plan.group_source) {
    case GroupSource::pattern:
      return "from {group} in the paths";
    case GroupSource::column:
      return "from the column " + in_quotes(plan.group_column);
    case GroupSource::metadata:
      return "from the groups that are stored with the labels";
    case GroupSource::file_names:
      return "from the file names";
    case GroupSource::none:
      break;
  }
  return "none";
}

// Listing data.channels turns off the search for identifiers. The data then stays the same only if none of
// them gives the groups or the order of a table's rows. In an array, the list also decides the channel axis.
bool can_list_channels(const LoadPlan& plan) {
  const bool gives_order =
      plan.rows_are_examples && std::ranges::any_of(plan.identifiers, &Identifier::could_be_order);
  return plan.reading.group_column.empty() && !gives_order && plan.extension != ".npy";
}

PlanEntry ignored_entry(const LoadPlan& plan) {
  std::vector<std::string> notes;
  notes.reserve(plan.identifiers.size());
  for (const Identifier& column : plan.identifiers)
    notes.push_back(fmt::format("{}, which {}", in_quotes(column.name), column.reason));
  if (!can_list_channels(plan)) return {"ignored", join(notes, "; ")};
  return {"ignored", join(notes, "; "), "channels", to_toml_list(plan.channels)};
}

PlanEntry offsets_entry(const LoadPlan& plan) {
  std::vector<std::string> notes, pairs;
  bool offsets_an_identifier = false;
  for (const auto& [name, offset] : plan.reading.offsets) {
    notes.push_back(fmt::format("{} from {}", offset, in_quotes(name)));
    pairs.push_back(fmt::format("{} = {}", to_toml_string(name), offset));
    offsets_an_identifier |= std::ranges::count(plan.identifiers, name, &Identifier::name) > 0;
  }
  const std::string decision = "subtract " + join(notes);
  // data.offset may name only channels and targets.
  if (offsets_an_identifier) return {"offsets", decision};
  return {"offsets", decision, "offset", fmt::format("{{ {} }}", join(pairs))};
}

}  // namespace

DataOptions with_plan(DataOptions options, const ReadPlan& plan) {
  options.offsets = plan.offsets;
  if (plan.imu_files.empty()) return options;
  options.files = plan.imu_files;
  options.journey.truth.files = plan.truth_files;
  options.journey.fixes.files = plan.fix_files;
  return options;
}

std::vector<PlanEntry> describe_plan(const LoadPlan& plan) {
  std::vector<PlanEntry> entries{files_entry(plan)};
  if (!plan.reading.truth_files.empty())
    entries.push_back({"truth", "from " + join(plan.reading.truth_files, " or ")});
  if (!plan.reading.fix_files.empty())
    entries.push_back({"fixes", "from " + join(plan.reading.fix_files, " or ")});
  if (plan.rows_are_examples) entries.push_back({"rows", "each row is one example", "window", "1"});
  if (plan.has_time_axis) {
    entries.push_back(time_entry(plan));
    entries.push_back(rate_entry(plan));
  }
  entries.push_back(labels_entry(plan));
  entries.push_back({"groups", group_source_text(plan)});
  entries.push_back({"channels", first_few(plan.channels)});
  if (!plan.identifiers.empty()) entries.push_back(ignored_entry(plan));
  if (!plan.reading.offsets.empty()) entries.push_back(offsets_entry(plan));
  return entries;
}

}  // namespace motesmith
