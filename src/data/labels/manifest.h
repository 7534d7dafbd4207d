#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/signal/series.h"

namespace motesmith {

// What the info.labels file of an Edge Impulse export says about one recording.
struct ManifestEntry {
  std::string place;         // It names the manifest in messages.
  std::string label;         // It is empty if the entry has ranges, or no label.
  std::vector<Span> ranges;  // Each runs from startIndex to endIndex + 1, as the manifest states them.
  std::string group;
  bool test = false;
};

// Returns the entries by their paths below `root`, and removes the manifests from `files`.
std::map<fs::path, ManifestEntry> read_manifests(const fs::path& root, std::vector<fs::path>& files,
                                                 std::vector<std::string>& warnings);

// Returns the labelled rows of the entry's recording.
std::vector<Span> manifest_spans(const ManifestEntry& entry, const Series& series);

}  // namespace motesmith
