#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/formats/csv.h"

namespace motesmith {

// The dialect, header and column types of a text table, as its first rows show them.
struct Layout {
  Dialect dialect;
  std::vector<std::string> header;  // It is empty if the file has no header.
  std::vector<std::string> units;   // Some files have a row of units below the header.
  int header_line = 0;
  int first_line = 0;  // The data starts here. Any other line before it is a title.
  int width = 0;       // It is the header's width, or else that of most rows, or 0 with no rows.
  // Each has a flag for every column. Dates are those without a time of day.
  std::vector<bool> holds_words, holds_times, holds_dates;
  std::vector<bool> starts_ticking;  // Its numbers rise at an even pace.
  std::vector<bool> starts_empty;
  double stated_hz = 0;  // Some loggers give their rate above the rows.
};

// Returns true for an empty cell, and for the ways of writing NaN.
bool holds_no_value(std::string_view cell);

// If `names` is not empty, it stands for the header, and the cells are separated by commas.
Layout find_layout(std::string_view text, const std::vector<std::string>& names);

}  // namespace motesmith
