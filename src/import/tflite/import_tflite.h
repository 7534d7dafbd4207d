#pragma once

#include <span>
#include <string>

#include "graph/graph.h"

namespace motesmith {

// Imports a .tflite file's graph, operator for operator. Inputs and outputs keep the file's order,
// quantisation parameters and shapes, less a leading batch of 1. Whatever is wrong with the file, the result
// is an InputError at `place`.
Graph import_tflite(std::span<const std::byte> file, const std::string& place);

}  // namespace motesmith
