#pragma once

#include "data/detect/identifiers.h"

namespace motesmith {

// Where the data names no groups, this looks for them in the columns and the file names: first for people,
// and then for anything else that recordings share. Groups in a column take a second reading. It then returns
// false, and leaves that in `options.corrections`.
bool infer_groups(Dataset& data, const std::vector<Identifier>& identifiers,
                  const std::vector<std::string>& word_columns, DataOptions& options);

}  // namespace motesmith
