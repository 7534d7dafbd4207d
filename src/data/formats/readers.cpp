#include "data/formats/readers.h"

#include <algorithm>

#include "base/error.h"
#include "data/detect/rates.h"
#include "data/formats/file_formats.h"
#include "data/signal/joining.h"
#include "data/signal/missing.h"
#include "data/signal/resample.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

Series read_one(const ReadRequest& request) {
  const FileFormat& format = format_to_read(request.file.path);
  if (!format.read) refuse_format(request.file.path);
  const bool has_examples = !request.file.channel.empty();
  Series series = (has_examples ? read_npy_series : format.read)(request);
  if (series.medium == Medium::signal && series.example_rows <= 1 && request.options.asks_for_table()) {
    series.medium = Medium::table;
    series.example_rows = 1;
  }
  fill_missing_values(series, request.options);
  return series;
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

}  // namespace motesmith
