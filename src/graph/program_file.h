#pragma once

#include <string_view>

#include "graph/graph.h"

namespace motesmith {

// Each version only adds to the one before, which reads as it is. Version 4 adds the op `compand` and 16-bit
// pixels.
inline constexpr int kProgramVersion = 4;

// A program's stored form: CBOR, with a version.
Bytes save_program(const Program& program);

// Checks every node again. Throws an InputError at `place` if the bytes are damaged or from a newer release.
using OpFinder = const Op* (*)(std::string_view name);
Program load_program(std::span<const std::byte> bytes, OpFinder find_op, const std::string& place);

}  // namespace motesmith
