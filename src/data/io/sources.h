#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/labels/manifest.h"
#include "data/options.h"

namespace motesmith {

struct SourceFile {
  fs::path path;
  std::string sensor;  // goes before its channels' names, unless empty
  // For a set of examples: files with each one's label, its group, and a name for each numbered label.
  fs::path label_array, group_array, label_names;
  std::string channel;  // unless empty, the file is text with an example of this channel on each line
};

// The files of one recording, and what their paths say of it.
struct Source {
  std::string name;  // of its first file, relative to the data's path
  std::vector<SourceFile> files;
  std::string label;       // by the pattern
  std::string path_label;  // by folder or name, for when nothing else gives one
  std::string group;
  std::string id;
  bool test = false;
  std::string shared_name;  // of a file for each sensor: their folder, or their path without the sensor
  std::optional<ManifestEntry> listed;
  bool is_in_label_folder = false;  // which gave the customary label
};

struct Sources {
  std::vector<Source> recordings;  // in order of name, and at least one
  fs::path label_file;             // a table of labels; empty if there is none
  std::string label_assumption;    // a warning for when customary labels are used
  std::vector<std::string> warnings;
};

// `channels`, unless empty, choose among sensors that have a file each.
Sources find_sources(const DataOptions& options, const std::vector<std::string>& channels);

// The folder that the task's other paths start from.
fs::path data_root(const DataOptions& options);

// The folder of data.unlabelled, and any pattern below it.
std::pair<fs::path, std::string> unlabelled_files(const DataOptions& options);

}  // namespace motesmith
