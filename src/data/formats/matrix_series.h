#pragma once

#include <functional>
#include <string>
#include <vector>

#include "data/formats/readers.h"

namespace motesmith {

// Numbers in rows and columns, as a binary or structured file holds them.
struct NumberMatrix {
  int rows = 0;
  std::vector<std::string> names;              // of the columns, unless data.columns gives others
  std::function<double(size_t)> at;            // by row, then column
  int example_rows = 0;                        // as in Series
  std::function<std::string(size_t)> word_at;  // for labels and groups, if they need not be numbers
  std::function<std::string(int)> place_of;    // a row's, if the file has lines
  bool times_are_seconds = false;
};

// Gives the columns their roles by name, and treats what is not finite as a bad row, as for CSV.
Series series_from_matrix(const NumberMatrix& matrix, const ReadRequest& request);

// "column_1", "column_2" and so on.
std::vector<std::string> numbered_names(const std::string& word, int count);

}  // namespace motesmith
