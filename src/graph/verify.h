#pragma once

#include "graph/graph.h"

namespace motesmith {

// True if the shape has at least one axis, no empty axis, and at most 2^26 values.
bool is_sound(const Shape& shape);

// Checks the rules that span nodes; `make` has checked each node alone. Throws a GraphError.
void verify(const Program& program);

}  // namespace motesmith
