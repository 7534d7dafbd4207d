#include <unicorn/unicorn.h>

#include "emulator/thumb.h"

namespace motesmith {
namespace {

// Arm publishes no timings. These follow measurements of an RP2350, in github.com/jnk0le/random: nearly
// everything issues in one cycle, but the result of a load, a product or a shifted operand comes a cycle
// late.
class CortexM33 : public ThumbCore {
 public:
  CortexM33() : ThumbCore(UC_CPU_ARM_CORTEX_M33) {}

 private:
  void price(std::span<ThumbInstruction> block) const override {
    Scoreboard registers;
    ThumbInstruction previous;
    int now = 0;
    for (ThumbInstruction& instruction : block) {
      const int start = std::max(
          {now, registers.ready(instruction.operands), registers.ready(instruction.late_operands) - 1});
      const bool folded = folds(instruction, previous);
      const int end = start + (folded ? 0 : cycles_of(instruction));
      const bool late =
          instruction.kind == Kind::load || instruction.kind == Kind::multiply || instruction.shifts_operand;
      registers.write(instruction.results, end + (late ? 1 : 0));
      instruction.cycles = end - now;
      const bool target_is_late = (folded && previous.sets_flags) || instruction.loads_program_counter();
      instruction.taken_cycles = target_is_late ? 2 : 1;
      now = end;
      previous = instruction;
    }
  }

  // Returns true if the instruction is dual-issued with the one before it.
  static bool folds(const ThumbInstruction& instruction, const ThumbInstruction& previous) {
    const bool direct_branch = instruction.kind == Kind::branch && instruction.operands == 0;
    return (direct_branch || instruction.kind == Kind::if_then) && instruction.bytes == 2 &&
           previous.bytes == 2;
  }

  static int cycles_of(const ThumbInstruction& instruction) {
    switch (instruction.kind) {
      case Kind::load:
      case Kind::store:
      case Kind::multiple:
      case Kind::float_move:
        return std::max(instruction.words, 1);
      case Kind::table_branch:
      case Kind::float_multiply_add:
        return 3;
      case Kind::divide:
        return kDivideCycles;
      case Kind::float_divide:
        return 14;
      default:
        return 1;
    }
  }
};

}  // namespace

std::unique_ptr<Core> cortex_m33() { return std::make_unique<CortexM33>(); }

}  // namespace motesmith
