#pragma once

#include "compile/emit/c_export.h"
#include "compile/executable.h"

namespace motesmith {

inline constexpr const char* kReadmeName = "README.md";

// Describes an export's costs, input, result and use, as Markdown. `instructions` say how to add it to a
// build.
std::string export_readme(const Executable& executable, const ExportOptions& options,
                          const std::string& instructions);

// These name the header's macros for how many values firmware passes at a time, and how many it gets back.
std::string input_count_macro(const Executable& executable, const ExportOptions& options);
std::string result_count_macro(const Executable& executable, const ExportOptions& options);

}  // namespace motesmith
