#include <fmt/core.h>

#include <set>

#include "base/error.h"
#include "data/journeys.h"
#include "data/load.h"
#include "data/media.h"
#include "data/names.h"
#include "data/readers.h"
#include "data/shapes.h"

namespace motesmith {
namespace {

Series read_as_trained(const std::vector<SourceFile>& files, const DataOptions& as_trained,
                       const std::vector<std::string>& channels, double rate_hz) {
  Series series = read_series(files, as_trained, rate_hz, true);
  order_channels(series, channels, "the model");
  // An audio file's rate is exact, and 44.1 kHz is within an oscillator's allowance of 48.
  if (series.medium == Medium::audio ? series.clock.rate_hz != rate_hz
                                     : rates_differ(series.clock.rate_hz, rate_hz)) {
    const int digits = series.medium == Medium::audio ? 6 : 4;
    throw InputError(files[0].path.string(),
                     fmt::format("recorded at {0:.{2}g} Hz, but the model was trained at {1:.{2}g} Hz",
                                 series.clock.rate_hz, rate_hz, digits),
                     "Record at the model's rate, or resample the file.");
  }
  return series;
}

}  // namespace

DataOptions settled_reading(DataOptions options, const Dataset& data) {
  if (data.inertia) return with_journey_layout(options).value();
  const int channels = static_cast<int>(data.channels.size());
  if (data.medium == Medium::image) {
    options.shape = {data.example_rows / data.image_width, data.image_width, channels};
  }
  if (options.windows.empty() && (data.medium == Medium::audio || data.medium == Medium::table)) {
    options.windows = {{.rows = data.default_window}};
  }
  return options;
}

Dataset load_for_prediction(const fs::path& file, const DataOptions& as_trained,
                            const std::vector<std::string>& channels, double rate_hz) {
  Series series = read_as_trained(find_partners(file, as_trained), as_trained, channels, rate_hz);
  Dataset data{.rate_hz = rate_hz > 0 ? rate_hz : series.clock.rate_hz};
  match_medium(data, series, {});
  const Journey journey =
      as_trained.kind == Kind::odometry ? read_fixes(file, series, as_trained) : Journey();
  add_recording(data, file.string(), series, {{0, series.row_count()}});
  data.recordings[0].journey = journey;
  divide_into_examples(data);
  pad_clips(data, window_lengths(as_trained, data));
  warn_of_bad_rows(data, series.first_bad_row);
  return data;
}

Dataset load_unlabelled(const DataOptions& options, const Dataset& labelled) {
  if (options.unlabelled.empty()) return {};
  DataOptions reading = settled_reading(options, labelled);
  std::tie(reading.path, reading.files) = unlabelled_files(options);
  reading.label_file = reading.events_file = reading.unlabelled = "";
  reading.places["data.files"] = options.place("data.unlabelled");
  std::set<int> tested;
  for (const Segment& segment : labelled.segments) {
    if (segment.test && segment.group >= 0) tested.insert(segment.group);
  }
  Dataset data{.rate_hz = labelled.rate_hz};
  std::string first_bad_row;
  for (const Source& source : find_sources(reading).recordings) {
    Series series = read_as_trained(source.files, reading, labelled.channels, labelled.rate_hz);
    match_medium(data, series, {});
    if (first_bad_row.empty()) first_bad_row = series.first_bad_row;
    size_t next = data.segments.size();
    for (const int span : add_recording(data, source.name, series, series.spans)) {
      Segment& segment = data.segments[next++];
      const auto group = std::ranges::find(
          labelled.groups, source.group.empty() ? plain_id(series.spans[span].group) : source.group);
      if (group != labelled.groups.end()) segment.group = static_cast<int>(group - labelled.groups.begin());
      segment.test = source.test || tested.contains(segment.group);
    }
  }
  divide_into_examples(data);
  pad_clips(data, window_lengths(options, labelled));
  warn_of_bad_rows(data, first_bad_row);
  std::erase_if(data.segments, [](const Segment& segment) { return segment.test; });
  data.hash = hash_of(data);
  return data;
}

}  // namespace motesmith
