#pragma once

#include "emulator/thumb.h"

struct cs_insn;

namespace motesmith {

// Translates Capstone's description of an instruction. Its address and its cycles are left unset.
ThumbInstruction describe_thumb(const cs_insn& instruction);

}  // namespace motesmith
