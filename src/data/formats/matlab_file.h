#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace motesmith {

// A variable of a MATLAB file, or a field of a structure in it.
struct MatlabVariable {
  std::string name;  // A field's name follows its structure's and a dot.
  std::vector<size_t> shape;
  std::vector<double> values;  // They are in column-major order. It is empty unless they are real numbers.
};

// Reads versions 4 to 7.3. Throws an InputError if the file is damaged.
std::vector<MatlabVariable> read_matlab_file(const fs::path& file);

}  // namespace motesmith
