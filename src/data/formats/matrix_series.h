#pragma once

#include <functional>
#include <string>
#include <vector>

#include "data/formats/readers.h"

namespace motesmith {

// A view of numbers in rows and columns, as a binary or structured file holds them.
struct NumberMatrix {
  int rows = 0;
  std::vector<std::string> names;    // These are the columns' names, unless data.columns gives others.
  std::function<double(size_t)> at;  // The index is row-major.
  int example_rows = 0;              // It means the same as in Series.
  // It gives labels and groups as text, if the format allows that.
  std::function<std::string(size_t)> word_at;
  std::function<std::string(int)> place_of;  // It names a row in messages, if the file has lines.
  bool times_are_seconds = false;
};

// Gives the columns their roles by name, and treats a row with a non-finite value as bad, as the CSV reader
// does.
Series series_from_matrix(const NumberMatrix& matrix, const ReadRequest& request);

// Returns names such as "column_1" and "column_2".
std::vector<std::string> numbered_names(const std::string& word, int count);

}  // namespace motesmith
