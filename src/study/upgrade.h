#pragma once

#include "study/database.h"

namespace motesmith {

// Rewrites the records of a version 3 study as those of the current version. The caller sets the version.
void upgrade_study(Database& database);

// Upgrades temporary copies of the tables, which hide the stored ones from this connection. Reading an old
// study then leaves its file as it is.
void upgrade_in_memory(Database& database);

}  // namespace motesmith
