#pragma once

#include <string>
#include <vector>

#include "data/options.h"

// These read the labels that people and their tools write beside recordings.
namespace motesmith {

// A label for a recording, or for a part of one.
struct LabelRange {
  enum class Bounds {
    whole,
    seconds,        // The end is excluded.
    rows,           // They count from 1, and both are included.
    column_values,  // They are values of the time column, or rows from 0 if there is none. Both are included.
    marks           // They are seconds on the recording's clock, and may lie outside the recording.
  };

  std::string place;
  std::string file, id, group, label;  // The first three are empty where they are not stated.
  Bounds bounds = Bounds::whole;
  double start = 0, end = 0;
};

// Reads a table, Audacity's labels or Label Studio's export, whichever the file is.
std::vector<LabelRange> read_label_ranges(const fs::path& path, const DataOptions& options);
std::vector<LabelRange> read_label_studio(const fs::path& path, const DataOptions& options);

// Reads Audacity's labels or Sensor Logger's annotations, which belong to one recording.
std::vector<LabelRange> read_annotations(const fs::path& path);

bool holds_audacity_labels(const fs::path& path);

// Returns a file's name as a LabelRange has it.
std::string file_key(std::string name);

}  // namespace motesmith
