#pragma once

#include "base/files.h"

namespace motesmith {

// Identifies this very file on this disk, with its owner and the board that it names. A study stores it. No
// copy has the same, and nobody elsewhere can know what a copy's will be, so a match shows that the study was
// made here. Renaming its folder changes nothing.
std::string origin_of(const fs::path& database, const std::string& board);

}  // namespace motesmith
