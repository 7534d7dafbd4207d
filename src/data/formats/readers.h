#pragma once

#include <string>
#include <vector>

#include "data/io/sources.h"
#include "data/options.h"
#include "data/signal/series.h"

namespace motesmith {

// The channels and the sample rate that a trained model takes.
struct ModelInputSpec {
  std::vector<std::string> channels;
  double rate_hz = 0;
};

// Everything that a reader needs to turn one file into a Series.
struct ReadRequest {
  const SourceFile& file;
  const DataOptions& options;
  const ReadPlan& plan;
  // This is set only for prediction. The target columns are then not read, so they may be absent or empty.
  const ModelInputSpec* expected = nullptr;

  // A known rate helps to infer a time column's unit. It is 0 if there is none.
  double expected_hz() const {
    return expected && options.resample_hz == 0 ? expected->rate_hz : options.rate_hz;
  }
  // An empty list means that all channels are wanted.
  const std::vector<std::string>& wanted_channels() const {
    return expected ? expected->channels : options.channels;
  }
};

Series read_csv_series(const ReadRequest& request);
Series read_sound_series(const ReadRequest& request);
Series read_image_series(const ReadRequest& request);
Series read_npy_series(const ReadRequest& request);
Series read_matlab_series(const ReadRequest& request);
Series read_json_series(const ReadRequest& request);
Series read_ts_series(const ReadRequest& request);
// True for a text file in one of the forms of the UEA and UCR archives, whatever its extension.
bool holds_archive_cases(const ReadRequest& request);
// Returns nothing unless each row of the table is a whole window of data.shape.
std::optional<Series> read_window_rows(const ReadRequest& request);

// Reads one recording. Each file goes through the reader for its extension, and the results are joined and
// resampled.
Series read_series(const std::vector<SourceFile>& files, const DataOptions& options, const ReadPlan& plan,
                   const ModelInputSpec* expected = nullptr);

}  // namespace motesmith
