#pragma once

#include "compile/emit/c_export.h"
#include "compile/executable.h"

namespace motesmith {

// Generates model.h. It has the streaming functions if the program has a `push` entry, and labels if any are
// given.
std::string c_header(const Program& program, const Executable& executable, const ExportOptions& options);

}  // namespace motesmith
