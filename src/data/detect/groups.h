#pragma once

#include <set>

#include "data/detect/identifiers.h"

namespace motesmith {

// At most one of the two fields is set.
struct GroupGuess {
  std::string column;                      // A column to try as the groups.
  std::vector<std::string> of_recordings;  // Each recording's group, from its file name.
};

// Looks for groups in the columns and the file names of data that names none. It looks for people first, and
// then for anything else that recordings share. It does not suggest any of `tried_columns` again.
GroupGuess guess_groups(const Dataset& data, const std::vector<Identifier>& identifiers,
                        const std::vector<std::string>& word_columns,
                        const std::set<std::string>& tried_columns);

// Judges data that was read with `column` as its groups. An id for each row is not a group, and neither is an
// id for each label.
bool are_real_groups(const Dataset& data, const std::string& column);

}  // namespace motesmith
