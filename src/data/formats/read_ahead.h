#pragma once

#include <functional>

#include "data/formats/readers.h"

namespace motesmith {

// Reads `count` recordings on several cores, and gives each to `take` in order, on the calling thread. An
// error is thrown in its turn, just as if the files were read one by one.
void read_in_order(size_t count, const std::function<const std::vector<SourceFile>&(size_t)>& files_of,
                   const DataOptions& options, const ReadPlan& plan,
                   const std::function<void(size_t index, Series series)>& take);

}  // namespace motesmith
