#pragma once

#include <string>
#include <vector>

namespace motesmith {

// These functions interpret a board's flags as GCC would. They do not ask the compiler, since it may not be
// installed.
using CompilerFlags = std::vector<std::string>;

bool names_processor(const CompilerFlags& flags);
bool enables_fpu(const CompilerFlags& flags);
// Returns true if the flags enable Arm's DSP extension.
bool enables_dsp(const CompilerFlags& flags);

}  // namespace motesmith
