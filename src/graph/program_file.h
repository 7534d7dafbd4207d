#pragma once

#include <string_view>

#include "graph/graph.h"

namespace motesmith {

// Version 2 adds ops, text attributes and the `follow` entry, and reads version 1 as it is.
inline constexpr int kProgramVersion = 3;

// A program's stored form: CBOR, with a version.
Bytes save_program(const Program& program);

// Checks every node again. Throws an InputError at `place` if the bytes are damaged or from a newer release.
using OpFinder = const Op* (*)(std::string_view name);
Program load_program(std::span<const std::byte> bytes, OpFinder find_op, const std::string& place);

}  // namespace motesmith
