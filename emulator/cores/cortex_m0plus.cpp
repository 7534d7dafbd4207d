#include <unicorn/unicorn.h>

#include "emulator/thumb.h"

namespace motesmith {
namespace {

// The timing assumes the one-cycle multiplier. Unicorn's M0 has the same instructions, and faults on
// unaligned accesses.
class CortexM0Plus : public ThumbCore {
 public:
  CortexM0Plus() : ThumbCore(UC_CPU_ARM_CORTEX_M0) {}

 private:
  void price(std::span<ThumbInstruction> block) const override {
    for (ThumbInstruction& instruction : block) {
      const Kind kind = instruction.kind;
      const bool transfers = kind == Kind::load || kind == Kind::store || kind == Kind::multiple;
      // Other instructions take a cycle for each halfword. BL is the only 32-bit one that compilers use.
      instruction.cycles = transfers ? 1 + instruction.words : instruction.bytes / 2;
      instruction.taken_cycles = transfers && instruction.loads_program_counter() ? 2 : 1;
    }
  }
};

}  // namespace

std::unique_ptr<Core> cortex_m0plus() { return std::make_unique<CortexM0Plus>(); }

}  // namespace motesmith
