#pragma once

#include "base/toml_table.h"
#include "data/options.h"

namespace motesmith {

// Reads [data] and [split] from the top level of a task file that lies in `folder`.
DataOptions parse_data_options(const TomlTable& top, const fs::path& folder, TargetType target_type);

}  // namespace motesmith
