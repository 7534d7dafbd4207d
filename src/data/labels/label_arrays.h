#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/io/sources.h"
#include "data/options.h"
#include "data/signal/series.h"

namespace motesmith {

// A label array is a .npy file with a label, or the targets, for each example in another.

// By the names alone: X_train.npy has y_train.npy and groups_train.npy, and test_data.npy has
// test_labels.npy. Where every loose file has such a part, only the examples stay in `files`, and are
// returned with their arrays. Lists of names, and the further arrays of an .npz file, go to `unpaired`.
std::map<fs::path, SourceFile> pair_label_arrays(const fs::path& root, std::vector<fs::path>& files,
                                                 std::vector<fs::path>& unpaired);

// Whether a word of the file's name says so, as in X_test.npy.
bool is_named_for_testing(const fs::path& file);

// data.label_file, with the fields that data.files matched for one recording filled in.
std::string label_array_name(const std::map<std::string, std::string>& fields, const DataOptions& options);

// Refuses an array that labels two recordings, or a file that is no array itself.
void check_label_arrays(const std::vector<Source>& recordings, const DataOptions& options);

// Gives each of the series' examples its group, and its label or, for a regression, its targets.
void apply_label_array(Series& series, const SourceFile& file, const DataOptions& options);

// For `count` targets that the file at `place` does not name.
std::vector<std::string> array_target_names(const std::string& place, int count, const DataOptions& options);

}  // namespace motesmith
