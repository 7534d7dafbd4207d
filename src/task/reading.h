#pragma once

#include <string>
#include <string_view>

#include "data/options.h"

namespace motesmith {

// These store and restore the part of [data] that says how one recording is read, which a study keeps for
// `predict`. `options` comes from prediction_options.
std::string reading_to_toml(const DataOptions& options);
DataOptions reading_from_toml(std::string_view text, Kind kind = Kind::classify);

}  // namespace motesmith
