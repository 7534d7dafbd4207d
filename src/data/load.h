#pragma once

#include <set>
#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/options.h"

namespace motesmith {

// Reads, labels and splits the recordings. Data that can be read but not trained on, such as a single
// label's, is returned so that it can be inspected; window_shapes refuses it.
Dataset load_dataset(const DataOptions& options);

// `options`, with what the data settled and a file for prediction cannot: an image's shape, the window that
// clips are padded to, and whether rows are examples.
DataOptions prediction_options(DataOptions options, const Dataset& data);

// One recording, or those of a folder or archive, read as the training data was, with no labels and with
// every segment on the training side. `channels` and `rate_hz` are the model's: the columns are put in that
// order, and other ones are refused. `as_trained` is from prediction_options. Target columns are passed over,
// and each example is a segment. The files, with any other sensors' beside them, are added to `already_read`.
Dataset load_for_prediction(const fs::path& path, const DataOptions& as_trained,
                            const std::vector<std::string>& channels, double rate_hz,
                            std::set<fs::path>* already_read = nullptr);

// The recordings of data.unlabelled, read likewise, but for those of the test side. Their groups are
// `labelled`'s, or -1. Empty if the task has none.
Dataset load_unlabelled(const DataOptions& options, const Dataset& labelled);

}  // namespace motesmith
