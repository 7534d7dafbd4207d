#include <fmt/core.h>

#include <set>

#include "base/error.h"
#include "data/detect/default_window.h"
#include "data/detect/offsets.h"
#include "data/detect/sensor_files.h"
#include "data/formats/readers.h"
#include "data/io/file_pattern.h"
#include "data/io/listing.h"
#include "data/io/storage.h"
#include "data/load.h"
#include "data/odometry/journeys.h"
#include "data/signal/joining.h"
#include "data/signal/media.h"
#include "data/signal/unit_conversion.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// Reads recordings as the training data was read, but without labels.
class UnlabelledLoader {
 public:
  UnlabelledLoader(Dataset& data, const DataOptions& as_trained, ReadPlan plan, ModelInputSpec model,
                   const char* rate_remedy)
      : data_(data),
        options_(as_trained),
        plan_(std::move(plan)),
        model_(std::move(model)),
        rate_remedy_(rate_remedy) {}

  // Throws an InputError unless the recording has the model's channels and rate.
  Series read(Source source) {
    for (SourceFile& file : source.files) file.label_array.clear();
    Series series = read_series(source.files, options_, plan_, &model_);
    order_channels(series, model_.channels, "the model");
    // Audio rates are compared exactly, since 44.1 kHz and 48 kHz are within the tolerance for oscillators.
    if (series.medium == Medium::audio ? series.clock.rate_hz != model_.rate_hz
                                       : rates_differ(series.clock.rate_hz, model_.rate_hz)) {
      const int digits = series.medium == Medium::audio ? 6 : 4;
      throw InputError(source.files[0].path.string(),
                       fmt::format("recorded at {0:.{2}g} Hz, but the model was trained at {1:.{2}g} Hz",
                                   series.clock.rate_hz, model_.rate_hz, digits),
                       rate_remedy_);
    }
    match_medium(data_, series, {});
    if (first_bad_row_.empty()) first_bad_row_ = series.first_bad_row;
    return series;
  }

  void finish(const std::vector<int>& window_rows) {
    divide_into_examples(data_);
    pad_clips(data_, window_rows);
    warn_of_bad_rows(data_, first_bad_row_);
  }

 private:
  Dataset& data_;
  const DataOptions& options_;
  ReadPlan plan_;
  ModelInputSpec model_;
  const char* rate_remedy_;
  std::string first_bad_row_;
};

// Only the pattern from {sensor}'s folder down matters, so the files may have been moved.
std::string pattern_of_sensors(const DataOptions& options) {
  const size_t sensor = options.files.find("{sensor}");
  return sensor == std::string::npos ? "" : options.files.substr(options.files.rfind('/', sensor) + 1);
}

std::vector<SourceFile> partners_by_pattern(const fs::path& file, const DataOptions& options) {
  const std::string tail = pattern_of_sensors(options);
  const FilePattern pattern(tail, options.place("data.files"));
  const auto own = pattern.match_end(file);
  if (!own) {
    throw InputError(file.string(), fmt::format("the name does not match {}", in_quotes(tail)),
                     "The model reads a file for each sensor. Name them as the training files were named.");
  }
  if (!is_file(file)) return {{file}};
  const fs::path& root = own->second;
  std::vector<SourceFile> partners;
  for (const fs::path& other : list_files(root, {.depth = pattern.depth(), .skips_unreadable = true})) {
    auto match = pattern.match(other.string());
    if (match && match->without_sensor == own->first.without_sensor)
      partners.push_back({root / other, match->fields["sensor"]});
  }
  if (partners.empty()) partners.push_back({file, own->first.fields.at("sensor")});
  return partners;
}

std::vector<SourceFile> partners_by_name(const fs::path& file, const std::vector<std::string>& channels) {
  std::vector<SourceFile> partners;
  for (const auto& [path, sensor] : find_sensor_partners(file, channels)) partners.push_back({path, sensor});
  return partners.empty() ? std::vector<SourceFile>{{file}} : partners;
}

std::vector<Source> sources_in_folder(const fs::path& folder, DataOptions reading,
                                      const ModelInputSpec& model, std::vector<std::string>& warnings) {
  reading.path = folder;
  reading.files = pattern_of_sensors(reading);
  Sources sources = find_sources(reading, model.channels);
  for (Source& source : sources.recordings) source.name = (folder / source.name).string();
  std::ranges::copy(sources.warnings, std::back_inserter(warnings));
  return std::move(sources.recordings);
}

}  // namespace

DataOptions prediction_options(DataOptions options, const Dataset& data) {
  if (data.imu) return with_plan(options, data.plan.reading);
  const int channels = static_cast<int>(data.channels.size());
  // Naming a sound's one channel mixes a stereo file down to it.
  if (!data.plan.identifiers.empty() ||
      (data.medium == Medium::audio && channels == 1 && options.columns.empty()) ||
      !data.plan.reading.group_column.empty())
    options.channels = data.channels;
  for (size_t channel = 0; channel < data.offsets.size(); ++channel) {
    if (data.offsets[channel] != 0) options.offsets[data.channels[channel]] = data.offsets[channel];
  }
  if (data.medium == Medium::image) {
    options.shape = {data.example_rows / data.image_width, data.image_width, channels};
  }
  if (options.windows.empty() && (data.medium == Medium::audio || data.medium == Medium::table)) {
    options.windows = {{.rows = data.default_window}};
  }
  return options;
}

Dataset load_for_prediction(const fs::path& path, const DataOptions& as_trained,
                            const std::vector<std::string>& channels, double rate_hz,
                            std::set<fs::path>* already_read) {
  const ArchiveUse archives;
  const ModelInputSpec model{channels, rate_hz};
  const bool is_odometry = as_trained.target_type == TargetType::positions;
  Dataset data{.offsets = offsets_of(channels, as_trained), .rate_hz = rate_hz};
  std::vector<Source> sources;
  if (is_folder(path) && !is_odometry) {
    sources = sources_in_folder(path, as_trained, model, data.warnings);
  } else if (pattern_of_sensors(as_trained).empty()) {
    sources = {{path.string(), partners_by_name(path, channels)}};
  } else {
    sources = {{path.string(), partners_by_pattern(path, as_trained)}};
  }

  UnlabelledLoader loader(data, as_trained, {}, model, "Record at the model's rate, or add --resample.");
  for (const Source& source : sources) {
    Series series = loader.read(source);
    if (data.recordings.empty() && data.rate_hz == 0) data.rate_hz = series.clock.rate_hz;
    const Journey journey = is_odometry ? read_fixes(path, series, as_trained) : Journey();
    add_recording(data, source.name, series, {{0, series.row_count()}});
    data.recordings.back().journey = journey;
    for (const SourceFile& file : source.files) {
      if (already_read) already_read->insert(fs::weakly_canonical(file.path));
    }
  }
  loader.finish(window_lengths(as_trained, data));
  return data;
}

Dataset load_unlabelled(const DataOptions& options, const Dataset& labelled) {
  if (options.unlabelled.empty()) return {};
  const ArchiveUse archives;
  DataOptions reading = prediction_options(options, labelled);
  std::tie(reading.path, reading.files) = unlabelled_files(options);
  reading.label_file = reading.events_file = reading.unlabelled = reading.noise = "";
  reading.exclude.clear();

  reading.places["data.files"] = options.place("data.unlabelled");
  std::set<int> tested;
  for (const Segment& segment : labelled.segments) {
    if (segment.test && segment.group >= 0) tested.insert(segment.group);
  }
  Dataset data{.offsets = labelled.offsets, .rate_hz = labelled.rate_hz};
  UnlabelledLoader loader(data, reading, {.group_column = labelled.plan.reading.group_column},
                          {labelled.channels, labelled.rate_hz},
                          "Record at the labelled data's rate, or set data.resample_hz.");
  for (const Source& source : find_sources(reading, labelled.channels).recordings) {
    Series series = loader.read(source);
    size_t next = data.segments.size();
    for (const int span : add_recording(data, source.name, series, series.spans)) {
      Segment& segment = data.segments[next++];
      const auto group = std::ranges::find(
          labelled.groups, source.group.empty() ? plain_id(series.spans[span].group) : source.group);
      if (group != labelled.groups.end()) segment.group = static_cast<int>(group - labelled.groups.begin());
      segment.test = source.test || tested.contains(segment.group);
    }
  }
  convert_units(data, first_stated_units(labelled), "the labelled data");
  loader.finish(window_lengths(options, labelled));
  std::erase_if(data.segments, [](const Segment& segment) { return segment.test; });
  data.hash = hash_of(data);
  return data;
}

}  // namespace motesmith
