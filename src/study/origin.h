#pragma once

#include "base/files.h"

namespace motesmith {

// Gives a hash of this very file on this disk, its owner and the board that it names. A study stores that
// hash. A copy of the file gets another one, which nobody elsewhere can foresee, so a match shows that the
// study was made here. Renaming the folder does not change it.
std::string origin_of(const fs::path& database, const std::string& board);

}  // namespace motesmith
