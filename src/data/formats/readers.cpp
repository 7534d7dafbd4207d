#include "data/formats/readers.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "data/detect/rates.h"
#include "data/io/archive.h"
#include "data/io/storage.h"
#include "data/signal/joining.h"
#include "data/signal/missing.h"
#include "data/signal/resample.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

struct Format {
  std::vector<std::string> extensions;
  Series (*read)(const ReadRequest&);

  bool has(const fs::path& file) const { return std::ranges::count(extensions, extension_of(file)) > 0; }
};

// The first format also reads any file whose extension is not listed.
const std::vector<Format>& formats() {
  static const std::vector<Format> all{
      {{".csv", ".tsv", ".txt"}, read_csv_series},
      {{".wav"}, read_wav_series},
      {{".png", ".jpg", ".jpeg", ".bmp"}, read_image_series},
      {{".npy"}, read_npy_series},
      {{".json", ".cbor", ".jsonl"}, read_json_series},
      {{".ts"}, read_ts_series},
  };
  return all;
}

const Format* format_of(const fs::path& file) {
  const auto found = std::ranges::find_if(formats(), [&](const Format& format) { return format.has(file); });
  return found == formats().end() ? nullptr : &*found;
}

Series read_one(const ReadRequest& request) {
  const Format* format = format_of(request.file.path);
  const bool has_examples = !request.file.channel.empty();
  Series series = (has_examples ? read_npy_series : format ? format->read : formats().front().read)(request);
  if (series.medium == Medium::signal && series.example_rows <= 1 && request.options.asks_for_table()) {
    series.medium = Medium::table;
    series.example_rows = 1;
  }
  fill_missing_values(series, request.options);
  return series;
}

// Loggers leave their settings in JSON beside the recordings.
bool is_json_note(const fs::path& path) {
  if (extension_of(path) != ".json" && extension_of(path) != ".jsonl") return false;
  const auto has_timing_key = [](const std::string& text) {
    return text.find("\"interval_ms\"") != std::string::npos ||
           text.find("\"seconds_elapsed\"") != std::string::npos;
  };
  // A recording nearly always has the key near its start, which saves reading all of it twice.
  constexpr size_t kStartBytes = 1 << 16;
  return !has_timing_key(peek_data(path, kStartBytes)) && !has_timing_key(read_data(path));
}

}  // namespace

Series read_series(const std::vector<SourceFile>& files, const DataOptions& options, const ReadPlan& plan,
                   const ModelInputSpec* expected) {
  std::vector<Series> sensors;
  sensors.reserve(files.size());
  for (const SourceFile& file : files) sensors.push_back(read_one({file, options, plan, expected}));
  Series series = join_sensors(std::move(sensors), options);
  if (!options.channels.empty()) order_channels(series, options.channels, "data.channels");
  if (series.channels.empty()) {
    throw InputError(series.place, "no column is a channel",
                     "Name the sensor's columns, in the header or in data.columns.");
  }
  if (std::ranges::all_of(series.rows, &RowState::bad)) {
    throw InputError(series.place, "every row is bad, starting with " + series.first_bad_row,
                     "Remove the file, or leave out the column with data.channels.");
  }
  if (plan.common_hz > 0 && strays_from(series, plan.common_hz)) {
    DataOptions at_common_rate = options;
    at_common_rate.resample_hz = plan.common_hz;
    return resampled(series, at_common_rate);
  }
  if (options.resample_hz == 0) return series;
  if (series.clock.rate_hz == 0 && options.rate_hz > 0) series.set_even_clock(options.rate_hz);
  return resampled(series, options);
}

std::vector<fs::path> keep_commonest_format(const fs::path& root, std::vector<fs::path>& files) {
  const auto is_txt = [](const fs::path& file) { return extension_of(file) == ".txt"; };
  const auto is_json = [](const fs::path& file) {
    return format_of(file) && format_of(file)->read == read_json_series;
  };
  const auto is_other = [&](const fs::path& file) { return format_of(file) && !is_json(file); };
  if (std::ranges::any_of(files, is_other))
    std::erase_if(files, [&](const fs::path& file) { return is_json_note(root / file); });
  // Beside other text files, a .txt file is a note.
  const auto is_text = [&](const fs::path& file) {
    return !is_txt(file) && (formats().front().has(file) || is_json(file) || extension_of(file) == ".ts");
  };
  if (std::ranges::any_of(files, is_text)) std::erase_if(files, is_txt);
  const Format& commonest = *std::ranges::max_element(
      formats(), {}, [&](const Format& format) { return std::ranges::count(files, &format, format_of); });
  std::vector<fs::path> others;
  std::ranges::copy_if(files, std::back_inserter(others), [&](const fs::path& file) {
    return is_archive(file) || (!commonest.has(file) && format_of(file) && !is_txt(file));
  });
  std::erase_if(files, [&](const fs::path& file) { return !commonest.has(file); });
  return others;
}

bool is_readable_format(const fs::path& file) { return format_of(file) != nullptr; }

std::string readable_extensions() {
  std::vector<std::string> lists;
  for (const Format& format : formats()) lists.push_back(join(format.extensions));
  return join(lists);
}

}  // namespace motesmith
