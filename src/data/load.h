#pragma once

#include <set>
#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/options.h"

namespace motesmith {

// Detects a plan, and by it reads, labels and splits the recordings. Data that can be read but not trained
// on, such as data with one label, is returned so that it can be inspected. window_shapes refuses it later.
Dataset load_dataset(const DataOptions& options);

// Loads by a plan that was detected earlier for the same options and files, without detecting it again.
Dataset load_dataset(const DataOptions& options, const LoadPlan& plan);

// Returns the options for reading files at prediction time. It adds what only the training data could show:
// the channels, the offsets, an image's shape, the window that clips are padded to, and whether rows are
// examples.
DataOptions prediction_options(DataOptions options, const Dataset& data);

// Reads one recording, or a folder or archive of them, as the training data was read. The result has no
// labels, targets or test data, and each example is a segment.
//
// `as_trained` comes from prediction_options. `channels` and `rate_hz` are the model's: the columns are put
// in that order, and any others are refused. Every file that is read, including those of other sensors, is
// added to `already_read`.
Dataset load_for_prediction(const fs::path& path, const DataOptions& as_trained,
                            const std::vector<std::string>& channels, double rate_hz,
                            std::set<fs::path>* already_read = nullptr);

// Reads the recordings of data.unlabelled in the same way, but leaves out those that belong to the test
// split. Their groups are indices into `labelled.groups`, or -1. The result is empty if the task has no such
// recordings.
Dataset load_unlabelled(const DataOptions& options, const Dataset& labelled);

}  // namespace motesmith
