#pragma once

#include "windowed/postprocessor.h"

namespace motesmith {

// The handler of a kind whose program answers for each window.
std::unique_ptr<KindHandler> windowed_kind(const TaskKind& kind, HeadFactory head,
                                           PostprocessorFactory postprocessor);

}  // namespace motesmith
