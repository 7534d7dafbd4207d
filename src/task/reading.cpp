#include "task/reading.h"

#include <fmt/core.h>

#include <sstream>

#include "task/data_table.h"

namespace motesmith {

std::string reading_to_toml(const DataOptions& options) {
  toml::table data;
  const auto list_of = [](const auto& items) {
    toml::array list;
    list.insert(list.end(), items.begin(), items.end());
    return list;
  };
  const auto add_list = [&](std::string_view key, const auto& items) {
    if (!items.empty()) data.insert(key, list_of(items));
  };
  add_list("columns", options.columns);
  add_list("channels", options.channels);
  add_list("targets", options.targets);
  add_list("shape", options.shape);
  toml::array windows;
  for (const Extent& window : options.windows) {
    if (window.rows > 0) {
      windows.push_back(window.rows);
    } else {
      windows.push_back(fmt::format("{}s", window.seconds));
    }
  }
  if (!windows.empty()) data.insert("window", std::move(windows));
  if (!options.offsets.empty()) {
    toml::table offsets;
    for (const auto& [channel, offset] : options.offsets) offsets.insert(channel, offset);
    data.insert("offset", std::move(offsets));
  }
  if (!options.signed_bits.empty()) {
    toml::table widths;
    for (const auto& [channel, bits] : options.signed_bits) widths.insert(channel, bits);
    data.insert("signed_bits", std::move(widths));
  }
  if (!options.files.empty()) data.insert("files", options.files);
  if (options.rate_hz > 0) data.insert("rate_hz", options.rate_hz);
  if (!options.time_unit.empty()) data.insert("time_unit", options.time_unit);
  if (options.ignore_time) data.insert("max_gap", "none");
  if (options.max_gap_s > 0) data.insert("max_gap", fmt::format("{}s", options.max_gap_s));
  if (options.skip_bad_rows) data.insert("on_bad_row", options.fills_missing ? "interpolate" : "skip");
  if (options.resample_hz > 0) data.insert("resample_hz", options.resample_hz);
  if (options.date_order != DateOrder::unstated)
    data.insert("date_order", options.date_order == DateOrder::day_first ? "day_first" : "month_first");
  if (options.channel_axis != ChannelAxis::unstated)
    data.insert("channel_axis", options.channel_axis == ChannelAxis::first ? "first" : "last");
  if (const PositionFileOptions& fixes = options.journey.fixes; !fixes.files.empty()) {
    toml::table table{{"files", list_of(fixes.files)}};
    if (!fixes.columns.empty()) table.insert("columns", list_of(fixes.columns));
    if (fixes.rate_hz > 0) table.insert("rate_hz", fixes.rate_hz);
    data.insert("fixes", std::move(table));
  }
  std::ostringstream text;
  text << toml::table{{"data", data}} << '\n';
  return text.str();
}

DataOptions reading_from_toml(std::string_view text, TargetType target_type) {
  const toml::table document = parse_toml(text, "the study's task");
  return parse_data_options(TomlTable(document, "", {"data"}), "", target_type);
}

}  // namespace motesmith
