#pragma once

#include <set>
#include <vector>

#include "base/files.h"

namespace motesmith {

// Returns the runtime's text with its prefix replaced, so that two models share no symbol, macro or file
// name.
std::string renamed(std::string_view text, const std::string& name);

// Returns the files that `kernels` need and these `headers`, with all that those use in turn, for a model
// called `name`.
std::vector<TextFile> runtime_files(const std::set<std::string>& kernels,
                                    const std::set<std::string>& headers, const std::string& name);

// Returns the name of the header that declares a kernel, such as "ms_int8.h".
std::string header_of(const std::string& kernel);

// Lists every file name that the runtime may have in an export.
std::vector<std::string> runtime_file_names(const std::string& name);

}  // namespace motesmith
