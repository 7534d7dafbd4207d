#pragma once

#include "graph/graph.h"

namespace motesmith {

// Writes a .tflite file on which TFLite Micro gives exactly the outputs of `network`, which has one int8
// input and one int8 output. Each gains a leading batch of 1. Throws an InputError that names any op with no
// TFLite form.
Bytes export_tflite(const Graph& network);

}  // namespace motesmith
