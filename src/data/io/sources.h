#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/detect/load_plan.h"
#include "data/labels/manifest.h"
#include "data/options.h"

namespace motesmith {

struct SourceFile {
  fs::path path;
  std::string sensor;  // If it is not empty, it goes before the channels' names.
  // A set of examples may have files that give each one's label, each one's group, and a name for each
  // numbered label.
  fs::path label_array, group_array, label_names;
  std::string channel;  // If it is not empty, the file is text with one example of this channel on each line.

  bool operator==(const SourceFile&) const = default;
};

// The files of one recording, and what their paths say about it.
struct Source {
  std::string name;  // This is the first file's path, relative to the data's path.
  std::vector<SourceFile> files;
  std::string label;  // It comes from {label} in the pattern.
  // It comes from the folder or the file name, and is used if nothing else gives a label.
  std::string path_label;
  std::string group;
  std::string id;
  bool test = false;
  // With a file for each sensor, this is their folder, or their path without the sensor.
  std::string shared_name;
  std::optional<ManifestEntry> listed;
  fs::path annotations;             // This file labels parts of this one recording.
  bool is_in_label_folder = false;  // True if path_label is the folder's name.
};

struct Sources {
  std::vector<Source> recordings;  // There is at least one, and they are sorted by name.
  fs::path label_file;             // This is the table of labels, if there is one.
  std::string label_assumption;    // This warning is given if the labels come from the paths.
  // If the labels come from the paths, and other words of them could as well be the labels, this gives the
  // choices.
  std::string label_choices;
  std::vector<std::string> warnings;
  std::vector<std::string> left_out;  // These files look like recordings, but are of another format.
  int files_read = 0;                 // It counts files of labels too.
  std::vector<Skipped> skipped;       // These are all the other files, and any folders that were not opened.

  bool has_label_ranges() const;
};

// Finds the files of each recording. If there is a file for each sensor, a non-empty `channels` chooses the
// sensors.
Sources find_sources(const DataOptions& options, const std::vector<std::string>& channels);

// Returns the folder that the task's other data paths are relative to.
fs::path data_root(const DataOptions& options);

// Splits data.unlabelled into a folder and any pattern below it.
std::pair<fs::path, std::string> unlabelled_files(const DataOptions& options);

}  // namespace motesmith
