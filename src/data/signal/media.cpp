#include "data/signal/media.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/statistics.h"
#include "data/detect/default_window.h"
#include "data/formats/image_pixels.h"
#include "data/signal/joining.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

void adopt_medium(Dataset& data, const Series& series, const DataOptions& options) {
  data.medium = series.medium;
  data.image_width = series.image_width;
  data.example_rows = series.example_rows;
  data.channels = series.channels;
  data.targets = series.target_names;
  if (!options.shape.empty() && series.medium != Medium::image && options.resample_hz == 0 &&
      series.example_rows != options.shape[0]) {
    throw InputError(options.place("data.shape"),
                     "it is only for images, and for arrays and tables of examples",
                     "Remove it. data.window says how a recording is cut up.");
  }
  if (series.medium != Medium::audio) return;
  if (options.resample_hz == 0 && options.rate_hz > 0 && options.rate_hz != series.clock.rate_hz) {
    throw InputError(
        options.place("data.rate_hz"),
        fmt::format("{} Hz, but {} is at {} Hz", options.rate_hz, series.place, series.clock.rate_hz),
        "Remove the setting. To convert the clips, set data.resample_hz.");
  }
  data.rate_hz = series.clock.rate_hz;
}

void match_pictures(Dataset& data, Series& series) {
  if (series.image_width != data.image_width || series.example_rows != data.example_rows) {
    const int height = data.example_rows / data.image_width;
    throw InputError(series.place,
                     fmt::format("{} high and {} wide, but {} is {} high and {} wide",
                                 series.example_rows / series.image_width, series.image_width,
                                 data.recordings[0].name, height, data.image_width),
                     fmt::format("To resize them all, set data.shape = [height, width], such as [{}, {}].",
                                 height, data.image_width));
  }
  if (series.channels.size() < data.channels.size()) {
    widen_grey(series.samples);
    series.channels = data.channels;
  } else if (series.channels.size() > data.channels.size()) {
    for (Recording& recording : data.recordings) widen_grey(recording.samples);
    data.channels = series.channels;
  }
}

}  // namespace

void match_medium(Dataset& data, Series& series, const DataOptions& options) {
  match_pixel_bits(data, series);
  if (data.recordings.empty()) return adopt_medium(data, series, options);
  const std::string& first = data.recordings[0].name;
  if (series.medium != data.medium) {
    throw InputError(series.place,
                     fmt::format("{} data, but {} is {} data", medium_name(series.medium), first,
                                 medium_name(data.medium)),
                     "Choose one kind of file with data.files.");
  }
  if (data.medium == Medium::audio && series.clock.rate_hz != data.rate_hz) {
    throw InputError(
        series.place,
        fmt::format("recorded at {} Hz, but {} at {} Hz", series.clock.rate_hz, first, data.rate_hz),
        "Set data.resample_hz to the rate of the device's microphone.");
  }
  if (data.medium == Medium::image) match_pictures(data, series);
  if (series.example_rows != data.example_rows || series.target_names != data.targets) {
    throw InputError(series.place,
                     fmt::format("its examples or targets have another shape than those of {}", first),
                     "Save the arrays alike, or choose some with data.files.");
  }
  order_channels(series, data.channels, first);
}

// If one of two labels is rare, only its half of the runs are short, so two fifths are enough.
bool looks_like_table(const Dataset& data) {
  constexpr int kFewestRuns = 8;
  const auto short_runs = std::ranges::count_if(
      data.segments, [](const Segment& segment) { return segment.rows < kShortestDefaultWindow; });
  return data.labels.size() > 1 && short_runs >= kFewestRuns &&
         5 * short_runs >= 2 * std::ssize(data.segments);
}

void divide_into_examples(Dataset& data) {
  const int rows = data.example_rows;
  if (rows == 0) return;
  std::vector<Segment> examples;
  for (const Segment& segment : data.segments) {
    Segment example = segment;
    example.rows = rows;
    example.first_row += (rows - segment.first_row % rows) % rows;
    for (; example.first_row + rows <= segment.first_row + segment.rows; example.first_row += rows) {
      example.start_s = data.rate_hz > 0 ? example.first_row / data.rate_hz : 0;
      examples.push_back(example);
    }
  }
  if (examples.empty()) {
    throw InputError(data.recordings[0].name, "no whole example has a label", "Label whole examples.");
  }
  data.segments = std::move(examples);
}

void pad_clips(Dataset& data, const std::vector<int>& window_rows) {
  if (data.medium != Medium::audio) return;
  std::vector<int> lengths(data.segments.size());
  std::ranges::transform(data.segments, lengths.begin(), &Segment::rows);
  const int scrap_rows = lengths.empty() ? 0 : median(lengths, Middle::upper) / 4;
  std::vector<std::string> padded;
  for (Segment& segment : data.segments) {
    Recording& clip = data.recordings[segment.recording];
    const int rows = data.rows(clip);
    if (segment.rows != rows) continue;
    for (const int window : window_rows) {
      if (window <= 2 * rows || (window == std::ranges::min(window_rows) && rows >= scrap_rows))
        segment.rows = std::max(segment.rows, window);
    }
    if (segment.rows == rows) continue;
    clip.samples.resize(segment.rows * data.channels.size());
    clip.targets.resize(segment.rows * data.targets.size());
    padded.push_back(clip.name);
  }
  if (padded.empty()) return;
  data.warnings.push_back(fmt::format("padded {} with silence to fill the window: {}",
                                      counted(std::ssize(padded), "short clip"), first_few(padded)));
}

}  // namespace motesmith
