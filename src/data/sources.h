#pragma once

#include <string>
#include <vector>

#include "data/options.h"

namespace motesmith {

struct SourceFile {
  fs::path path;
  std::string sensor;    // empty unless the pattern has {sensor}
  fs::path label_array;  // empty unless the file is a set of examples with its labels in another
};

// The files of one recording, and what their paths say of it.
struct Source {
  std::string name;  // of its first file, relative to the data's path
  std::vector<SourceFile> files;
  std::string label;            // by the pattern
  std::string customary_label;  // by folder or name, for when nothing else gives one
  std::string group;
  std::string id;
  bool test = false;
};

struct Sources {
  std::vector<Source> recordings;  // in order of name, and at least one
  fs::path label_file;             // a table of labels; empty if there is none
  std::string label_assumption;    // a warning for when customary labels are used
  std::vector<std::string> warnings;
};

Sources find_sources(const DataOptions& options);

// The folder of data.unlabelled, and any pattern below it.
std::pair<fs::path, std::string> unlabelled_files(const DataOptions& options);

// `file` and, if the task's pattern has {sensor}, the other sensors' files of the same recording.
std::vector<SourceFile> find_partners(const fs::path& file, const DataOptions& options);

}  // namespace motesmith
