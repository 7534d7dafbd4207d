#pragma once

#include <set>

#include "windowed/postprocessor.h"

namespace motesmith {

struct Prediction {
  std::string file;
  int start_row = 0;
  std::optional<double> start_s;          // none without a sample rate
  std::vector<float> outputs;             // the head's
  std::vector<std::string> out_of_range;  // the channels that leave their valid range in this window
};

struct Predictions {
  std::vector<Prediction> windows;
  std::vector<std::string> warnings;
};

// How the training data was read. `target_type` matters only where a file of truths or fixes lies beside it.
DataOptions reading_for(const PredictRequest& request, TargetType target_type = TargetType::classes);

// One file in the model's channels and units. `already_read` is as in load_for_prediction.
Dataset load_as_trained(const ProgramSetup& setup, const DataOptions& reading, const fs::path& file,
                        std::set<fs::path>* already_read = nullptr);

// For a file that has no window.
[[noreturn]] void refuse_short(const fs::path& file, WindowShape window);

// Sets the outputs of the predictions, which are of these windows of one file's data.
using WindowRunner = std::function<void(const Dataset& data, std::span<const Window> windows,
                                        std::span<Prediction> predictions)>;

// A prediction for each window of each file, cut as in training. Files that hold one recording's sensors
// count once.
Predictions predict_files(const PredictRequest& request, const WindowRunner& run);

// The fields of `predict`, and its table, which has a row for each prediction below its heading.
struct PredictionTable {
  Json fields;
  TextTable rows;

  PredictionTable(const ProgramSetup& setup, const OutputHead& head, const Predictions& found);
  // With a last column for the channels that are out of range, if any are.
  std::string text(const Predictions& found) const;
};

}  // namespace motesmith
