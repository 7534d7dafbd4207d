#pragma once

#include "graph/graph.h"

namespace motesmith {

// Whether it has an axis, none that is empty, and at most 2^26 values.
bool is_sound(const Shape& shape);

// Checks the rules that span nodes; `make` has checked each node alone. Throws a GraphError.
void verify(const Program& program);

}  // namespace motesmith
