#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/formats/csv.h"

namespace motesmith {

// How a table lies in its text, judged from the first rows.
struct Layout {
  Dialect dialect;
  std::vector<std::string> header;  // empty if there is none
  std::vector<std::string> units;   // a row of them below the header, if there is one
  int header_line = 0;
  int first_line = 0;  // of the data; whatever else comes before it is a title
  int width = 0;       // of the header, else of most rows; 0 if there are no rows
  std::vector<bool> holds_words, holds_times, holds_dates;  // for each column; the last with no time of day
};

// `names`, unless empty, stand for the header, and the cells then have commas between them.
Layout find_layout(std::string_view text, const std::vector<std::string>& names);

}  // namespace motesmith
