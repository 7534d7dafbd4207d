#pragma once

#include <string_view>

#include "graph/graph.h"

namespace motesmith {

// Version 3 is the first that was released. Version 4 adds ops, and states the stride where
// version 3 had the nodes of a ring buffer.
inline constexpr int kOldestProgramVersion = 3, kProgramVersion = 4;

// Serialises a program as CBOR, with its format version.
Bytes save_program(const Program& program);

// `load_program` checks every node again. Throws an InputError at `place` if the bytes are damaged or of a
// version that it cannot read.
using OpFinder = const Op* (*)(std::string_view name);
Program load_program(std::span<const std::byte> bytes, OpFinder find_op, const std::string& place);

}  // namespace motesmith
