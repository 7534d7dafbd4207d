#pragma once

#include "problem/kind_handler.h"

namespace motesmith {

std::unique_ptr<KindHandler> tracking_kind();

}  // namespace motesmith
