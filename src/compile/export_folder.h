#pragma once

#include "base/files.h"

namespace motesmith {

// Throws an InputError if one of these names is taken by a file that `model`'s export may not replace.
void check_export_names(const fs::path& folder, const std::vector<std::string>& names,
                        const std::string& model = "model");

// Replaces only generated files, all or none, and throws an InputError first if any other is in the way. A
// README gives way instead. Removes what an earlier export of `model`, in any format, left. Gives the names
// written.
std::vector<std::string> write_export(const fs::path& folder, const std::string& model,
                                      std::vector<TextFile> files);

}  // namespace motesmith
