#include <unicorn/unicorn.h>

#include "emulator/thumb.h"

namespace motesmith {
namespace {

// The cycle counts are those that Arm documents.
class CortexM4 : public ThumbCore {
 public:
  CortexM4() : ThumbCore(UC_CPU_ARM_CORTEX_M4) {}

 private:
  // The pipeline's refill takes 1 to 3 cycles.
  static constexpr int kRefillCycles = 2;

  void price(std::span<ThumbInstruction> block) const override {
    ThumbInstruction previous;
    for (ThumbInstruction& instruction : block) {
      // An access overlaps the load before it, unless its address needs that load's result or updated base.
      const bool overlaps = previous.kind == Kind::load &&
                            (instruction.address_operands & (previous.results | previous.updated_base)) == 0;
      instruction.cycles = cycles_of(instruction, overlaps);
      instruction.taken_cycles = kRefillCycles;
      previous = instruction;
    }
  }

  static int cycles_of(const ThumbInstruction& instruction, bool overlaps) {
    switch (instruction.kind) {
      case Kind::load:
        return instruction.words + (overlaps ? 0 : 1);
      case Kind::store:
        return instruction.words +
               (instruction.uses_fpu() || (instruction.register_offset && !overlaps) ? 1 : 0);
      case Kind::multiple:
        return 1 + instruction.words;
      case Kind::float_move:
        return std::max(instruction.words, 1);
      case Kind::table_branch:
        return 2;
      case Kind::divide:
        return kDivideCycles;
      case Kind::float_multiply_add:
        return 3;
      case Kind::float_divide:
        return 14;
      default:
        return 1;
    }
  }
};

}  // namespace

std::unique_ptr<Core> cortex_m4() { return std::make_unique<CortexM4>(); }

}  // namespace motesmith
