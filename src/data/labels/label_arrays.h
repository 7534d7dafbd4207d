#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/io/sources.h"
#include "data/options.h"
#include "data/signal/series.h"

namespace motesmith {

// A label array is a .npy file that holds the label or the targets of each example in another array.

// Pairs arrays by their names: X_train.npy goes with y_train.npy and groups_train.npy, and test_data.npy with
// test_labels.npy. If every file has such a role, only the examples stay in `files`, and they are returned
// with their arrays. Lists of names, and the other arrays of an .npz file, go to `unpaired`.
std::map<fs::path, SourceFile> pair_label_arrays(const fs::path& root, std::vector<fs::path>& files,
                                                 std::vector<fs::path>& unpaired);

// Returns true if a word of the file's name marks it as test data, as in X_test.npy.
bool is_named_for_testing(const fs::path& file);

// Returns data.label_file, filled in with the fields that data.files matched for one recording.
std::string label_array_name(const std::map<std::string, std::string>& fields, const DataOptions& options);

// Throws an InputError if one array labels two recordings, or labels a file that is not an array.
void check_label_arrays(const std::vector<Source>& recordings, const DataOptions& options);

// Gives each example of the series its group, and its label or its targets.
void apply_label_array(Series& series, const SourceFile& file, const DataOptions& options);

// Returns names for `count` targets that the file at `place` does not name.
std::vector<std::string> array_target_names(const std::string& place, int count, const DataOptions& options);

}  // namespace motesmith
