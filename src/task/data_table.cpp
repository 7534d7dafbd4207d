#include "task/data_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "base/units.h"
#include "task/kinds.h"

namespace motesmith {
namespace {

using Texts = std::vector<std::string>;

// Opens a table, and records the places of its keys for errors that show only once the data is read.
TomlTable open_table(const TomlTable& top, const std::string& name, const Texts& keys, DataOptions& options) {
  TomlTable table = top.table(name, keys);
  for (const std::string& key : keys) {
    if (table.find(key)) options.places[fmt::format("{}.{}", name, key)] = table.place(key);
  }
  return table;
}

Texts some_texts(const TomlTable& table, std::string_view key) {
  const auto texts = table.texts(key);
  if (texts && texts->empty()) table.fail(key, "the list is empty", "Fill it in, or remove the line.");
  return texts.value_or(Texts{});
}

Extent parse_extent(const toml::node& node, const std::string& place) {
  if (node.is_string()) return {.seconds = parse_seconds(node.as_string()->get(), place)};
  const int64_t rows = node.value_exact<int64_t>().value_or(0);
  if (rows < 1 || rows > 1'000'000'000) {
    throw InputError(place, "neither a duration nor a count of samples",
                     "Write a duration in quotes, such as \"2s\", or a whole number above 0.");
  }
  return {.rows = static_cast<int>(rows)};
}

std::vector<int> parse_shape(const TomlTable& data) {
  const toml::node* node = data.find("shape");
  if (!node) return {};
  std::vector<int> shape;
  if (const toml::array* lengths = node->as_array()) {
    for (const toml::node& item : *lengths) {
      const int64_t length = item.value_exact<int64_t>().value_or(0);
      shape.push_back(length > 0 && length <= 1'000'000 ? static_cast<int>(length) : 0);
    }
  }
  const bool has_colours = shape.size() == 3 && (shape[2] == 1 || shape[2] == 3);
  if ((shape.size() != 2 && !has_colours) || std::ranges::count(shape, 0) > 0) {
    data.fail(
        "shape", "not a shape",
        "Write whole numbers: [rows, channels], [height, width], or [height, width, colours] with 1 or 3.");
  }
  return shape;
}

void parse_reading(const TomlTable& data, DataOptions& options) {
  options.files = data.text("files").value_or("");
  options.exclude = some_texts(data, "exclude");
  options.columns = some_texts(data, "columns");
  options.channels = some_texts(data, "channels");
  options.targets = some_texts(data, "targets");
  options.shape = parse_shape(data);
  options.rate_hz = data.positive("rate_hz").value_or(0);
  options.time_unit = data.one_of("time_unit", {"s", "ms", "us", "ns", "days"}).value_or("");
  options.ignore_time = data.find("max_gap") && data.find("max_gap")->value<std::string_view>() == "none";
  if (!options.ignore_time) options.max_gap_s = data.seconds("max_gap").value_or(0);
  const std::string policy = data.one_of("on_bad_row", {"error", "skip", "interpolate"}).value_or("error");
  options.skip_bad_rows = policy != "error";
  options.fills_missing = policy == "interpolate";
  options.resample_hz = data.positive("resample_hz").value_or(0);
  if (const auto order = data.one_of("date_order", {"day_first", "month_first"}))
    options.date_order = order == "day_first" ? DateOrder::day_first : DateOrder::month_first;
  if (const auto axis = data.one_of("channel_axis", {"first", "last"}))
    options.channel_axis = axis == "first" ? ChannelAxis::first : ChannelAxis::last;
}

void parse_offsets(const TomlTable& data, DataOptions& options) {
  const toml::node* node = data.find("offset");
  if (!node) return;
  const auto refuse = [&] {
    data.fail("offset", "not a number for each channel", "Write a table such as { pressure = 101325 }.");
  };
  if (!node->is_table()) refuse();
  for (const auto& [channel, offset] : *node->as_table()) {
    const double value = offset.value_or(double{NAN});
    if (!(std::abs(value) <= FLT_MAX)) refuse();
    // The program keeps the offset as a float, and any value nearby serves as well.
    options.offsets[std::string(channel.str())] = static_cast<float>(value);
  }
}

void parse_signed_bits(const TomlTable& data, DataOptions& options) {
  const toml::node* node = data.find("signed_bits");
  if (!node) return;
  const auto refuse = [&] {
    data.fail("signed_bits", "not a width of up to 32 bits for each channel",
              "Write a table such as { ax = 16 }.");
  };
  if (!node->is_table()) refuse();
  for (const auto& [channel, width] : *node->as_table()) {
    const int64_t bits = width.value_exact<int64_t>().value_or(-1);
    if (bits < 0 || bits > 32) refuse();
    options.signed_bits[std::string(channel.str())] = static_cast<int>(bits);
  }
}

void parse_kept_labels(const TomlTable& data, DataOptions& options) {
  const toml::node* node = data.find("labels");
  if (node && node->is_table()) {
    for (const auto& [word, name] : *node->as_table()) {
      options.labels[std::string(word.str())] = name.value_or("");
    }
  } else {
    for (const std::string& word : some_texts(data, "labels")) options.labels[word] = word;
  }
  for (const auto& [word, name] : options.labels) {
    if (name.empty()) {
      data.fail("labels", fmt::format("no name for \"{}\"", word),
                R"(Write a table such as { 1 = "walk", 2 = "run" }.)");
    }
  }
}

void parse_label_file(const TomlTable& data, DataOptions& options) {
  options.label_file = data.text("label_file").value_or("");
  options.background = data.text("background").value_or("");
  options.label_columns = some_texts(data, "label_columns");
  if (const auto times = data.one_of("label_times", {"elapsed", "clock"})) {
    options.label_times = times == "clock" ? LabelTimes::clock : LabelTimes::elapsed;
  }
}

void parse_windows(const TomlTable& data, DataOptions& options) {
  if (const toml::node* stride = data.find("stride")) {
    options.stride = parse_extent(*stride, data.place("stride"));
  }
  const toml::node* window = data.find("window");
  if (!window) return;
  if (window->is_table()) window = data.table("window", {"choices"}).find("choices");
  if (window && window->is_array()) {
    for (const toml::node& item : *window->as_array()) {
      options.windows.push_back(parse_extent(item, data.place("window")));
    }
  } else if (window) {
    options.windows.push_back(parse_extent(*window, data.place("window")));
  }
  if (options.windows.empty()) {
    data.fail("window", "no lengths", R"(Write one, or a list such as ["1s", "2s"].)");
  }
}

PositionFileOptions parse_places(const TomlTable& table, const std::string& name, DataOptions& options) {
  options.places[name] = options.places[name + ".files"] = table.place("files");
  const toml::node* files = table.find("files");
  return {files && files->is_string() ? Texts{*table.text("files")} : some_texts(table, "files"),
          some_texts(table, "columns"), table.positive("rate_hz").value_or(0)};
}

void parse_journey(const TomlTable& data, DataOptions& options) {
  if (options.target_type != TargetType::positions) return;
  for (const char* key : {"label_file", "unlabelled", "shape", "offset"}) {
    if (data.find(key)) data.fail(key, "this does not apply to odometry", "Remove it.");
  }
  JourneyOptions& journey = options.journey;
  const TomlTable fixes =
      data.table("fixes", {"files", "columns", "rate_hz", "every", "simulate_every", "simulate_noise"});
  journey = {parse_places(data.table("truth", {"files", "columns", "rate_hz"}), "data.truth", options),
             parse_places(fixes, "data.fixes", options),
             fixes.seconds("simulate_every").value_or(0),
             fixes.positive("simulate_noise").value_or(0),
             some_texts(data, "accelerometer"),
             some_texts(data, "gyroscope"),
             data.positive("gyro_scale").value_or(0)};
  if (const toml::node* every = fixes.find("every"))
    journey.fixes_every = parse_extent(*every, fixes.place("every"));
  if ((journey.simulated_period_s > 0) != (journey.simulated_noise_m > 0))
    fixes.fail("simulate_every", "simulated fixes need a period and a noise",
               R"(Write simulate_every = "5s" and simulate_noise = 1.5, in metres.)");
  if (journey.simulated_period_s > 0 && fixes.find("files"))
    fixes.fail("files", "fixes are either read or simulated", "Remove one.");
  for (const char* key : {"accelerometer", "gyroscope"}) {
    if (data.find(key) && data.texts(key)->size() != 3)
      data.fail(key, "not three channels", "List its x, y and z.");
  }
}

SplitOptions parse_split(const TomlTable& table) {
  SplitOptions split{.test_groups = some_texts(table, "test_groups"),
                     .test_files = some_texts(table, "test_files")};
  split.test_share = table.positive("test_share").value_or(split.test_share);
  if (split.test_share >= 1) table.fail("test_share", "not below 1", "Write a fraction, such as 0.2.");
  if (table.find("test_share") && (table.find("test_groups") || table.find("test_files"))) {
    table.fail("test_share", "the test data is already named", "Remove this, or test_groups and test_files.");
  }
  split.is_independent = table.flag("independent").value_or(false);
  split.seed = table.integer("seed", 0, std::numeric_limits<int64_t>::max()).value_or(0);
  return split;
}

}  // namespace

DataOptions parse_data_options(const TomlTable& top, const fs::path& folder, TargetType target_type) {
  DataOptions options{.target_type = target_type};
  Texts keys{"path",          "files",        "columns", "channels",   "targets",     "shape",
             "rate_hz",       "time_unit",    "max_gap", "on_bad_row", "labels",      "label_file",
             "label_columns", "label_times",  "window",  "stride",     "unlabelled",  "resample_hz",
             "date_order",    "channel_axis", "offset",  "exclude",    "signed_bits", "background"};
  std::ranges::copy(kind_keys_in("data"), std::back_inserter(keys));
  const TomlTable data = open_table(top, "data", keys, options);
  const fs::path path = data.text("path").value_or(".");
  options.path = path == "." && !folder.empty() ? folder : folder / path;
  parse_reading(data, options);
  parse_offsets(data, options);
  parse_signed_bits(data, options);
  parse_kept_labels(data, options);
  parse_label_file(data, options);
  parse_windows(data, options);
  parse_journey(data, options);
  options.unlabelled = data.text("unlabelled").value_or("");
  options.noise = data.text("noise").value_or("");
  options.split = parse_split(
      open_table(top, "split", {"test_groups", "test_files", "test_share", "seed", "independent"}, options));
  return options;
}

}  // namespace motesmith
