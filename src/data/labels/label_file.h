#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/io/sources.h"
#include "data/labels/label_ranges.h"
#include "data/options.h"
#include "data/signal/series.h"

namespace motesmith {

// The label file, or the files beside each recording, that label recordings whole or in ranges.
class LabelFile {
 public:
  LabelFile(const Sources& sources, const DataOptions& options);

  // Returns one recording's labelled rows, in order. A span's group is empty unless the table or the series
  // gives one.
  std::vector<Span> spans(const Source& source, const Series& series);

  // Warns of the lines and the recordings that found no match. Call it after `spans` has seen every
  // recording.
  std::vector<std::string> warnings() const;

 private:
  struct Range : LabelRange {
    std::string recording;  // This is the recording that the range matched.
  };

  void add(const LabelRange& range);
  std::vector<Range*> ranges_of(const Source& source);
  Span locate(const Range& range, const Series& series) const;
  double origin_s(const Range& range, const Series& series) const;

  const DataOptions& options_;
  std::string path_;
  std::vector<Range> ranges_;
  // Indexes the ranges by file and then by id. A key is "" where the table names none.
  std::map<std::string, std::map<std::string, std::vector<size_t>>> by_file_;
  std::vector<std::string> unlabelled_;
};

}  // namespace motesmith
