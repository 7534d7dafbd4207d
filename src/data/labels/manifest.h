#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/signal/series.h"

namespace motesmith {

// What an Edge Impulse export's info.labels says of one file.
struct ManifestEntry {
  std::string place;         // of the manifest
  std::string label;         // empty if it has ranges, or no label
  std::vector<Span> ranges;  // as stated: from startIndex to endIndex + 1
  std::string group;
  bool test = false;
};

// By each listed file's path below `root`. The manifests are taken out of `files`.
std::map<fs::path, ManifestEntry> read_manifests(const fs::path& root, std::vector<fs::path>& files,
                                                 std::vector<std::string>& warnings);

// The labelled rows of the entry's recording.
std::vector<Span> manifest_spans(const ManifestEntry& entry, const Series& series);

}  // namespace motesmith
