#pragma once

#include <string>
#include <vector>

#include "data/io/sources.h"
#include "data/options.h"
#include "data/signal/series.h"

namespace motesmith {

// What a trained model takes.
struct ModelInputSpec {
  std::vector<std::string> channels;
  double rate_hz = 0;
};

// One file for a reader to turn into a Series.
struct ReadRequest {
  const SourceFile& file;
  const DataOptions& options;
  // Only for a prediction, whose target columns may be absent or empty, and are not read.
  const ModelInputSpec* expected = nullptr;

  // If not 0, it helps to settle a time column's unit.
  double expected_hz() const {
    return expected && options.resample_hz == 0 ? expected->rate_hz : options.rate_hz;
  }
  // Empty for all.
  const std::vector<std::string>& wanted_channels() const {
    return expected ? expected->channels : options.channels;
  }
};

Series read_csv_series(const ReadRequest& request);
Series read_wav_series(const ReadRequest& request);
Series read_image_series(const ReadRequest& request);
Series read_npy_series(const ReadRequest& request);
Series read_json_series(const ReadRequest& request);
Series read_ts_series(const ReadRequest& request);

// One recording: each file through the reader for its extension, joined side by side and resampled.
Series read_series(const std::vector<SourceFile>& files, const DataOptions& options,
                   const ModelInputSpec* expected = nullptr);

// Keeps the files of the reader that has most of them, and returns the other readers' files and any archives.
std::vector<fs::path> keep_commonest_format(const fs::path& root, std::vector<fs::path>& files);

bool is_readable_format(const fs::path& file);

// ".csv, .tsv, ...", for a message.
std::string readable_extensions();

}  // namespace motesmith
