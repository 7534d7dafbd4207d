#pragma once

#include <map>
#include <set>

#include "data/io/sources.h"

// These find the files that tools leave beside recordings to describe them. Paths in `files` are below
// `root`.
namespace motesmith {

// Removes from `files` the labels that Audacity exported under a recording's name, and returns them by
// recording.
std::map<fs::path, fs::path> take_label_tracks(const fs::path& root, std::vector<fs::path>& files);

// Removes Speech Commands' lists from `files`, and returns the recordings that are for testing.
std::set<fs::path> take_testing_list(const fs::path& root, std::vector<fs::path>& files);

// Gives each of Sensor Logger's recordings its annotations, unless the folders' names are labels.
void attach_phone_annotations(const fs::path& root, std::vector<Source>& recordings,
                              std::vector<std::string>& warnings);

}  // namespace motesmith
