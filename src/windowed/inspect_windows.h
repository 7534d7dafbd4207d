#pragma once

#include "windowed/postprocessor.h"

namespace motesmith {

// `inspect`: what was read, how it is split and cut into windows, and what looks wrong.
api::Answer inspect_windows(Task task, const KindHandler& handler, const OutputHead& head,
                            const Postprocessor& postprocessor);

}  // namespace motesmith
