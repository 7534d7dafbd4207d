#include <unicorn/unicorn.h>

#include "emulator/thumb.h"

namespace motesmith {
namespace {

// Arm publishes no timings. These follow measurements of an STM32H743, in github.com/jnk0le/random: up to
// two instructions issue in a cycle, in order, if their operands are ready and they need different units.
class CortexM7 : public ThumbCore {
 public:
  CortexM7() : ThumbCore(UC_CPU_ARM_CORTEX_M7, kMispredictCycles) {}

 private:
  // A misprediction costs 6 to 8 cycles, depending on how early the flags were set.
  static constexpr int kMispredictCycles = 7;

  // The core has only one of each of these units. A store never issues with a multiplication, as if they
  // shared one.
  enum Unit : unsigned { multiplier_or_store = 1, shifter = 2, fpu = 4, both_slots = 8 };

  void price(std::span<ThumbInstruction> block) const override {
    Scoreboard registers;
    Scoreboard loads;  // A loaded value is ready later if it is used as an address or a factor.
    int now = 0;       // This is the cycle after the latest issue.
    unsigned busy = both_slots;
    for (ThumbInstruction& instruction : block) {
      const unsigned units = units_of(instruction);
      const bool pairs = ((busy | units) & both_slots) == 0 && (busy & units) == 0;
      const bool reads_early = instruction.kind == Kind::multiply || instruction.shifts_operand;
      const int start =
          std::max({pairs ? now - 1 : now, registers.ready(instruction.operands),
                    registers.ready(instruction.late_operands) - (instruction.uses_fpu() ? 2 : 1),
                    loads.ready(reads_early ? instruction.operands : instruction.address_operands)});
      const int end = start + issue_cycles(instruction);
      registers.write(instruction.results, end + result_delay(instruction));
      registers.write(instruction.updated_base, end);
      loads.write(instruction.results, instruction.kind == Kind::load ? end + 1 : 0);
      instruction.cycles = end - now;
      busy = start < now ? both_slots : units;
      now = end;
    }
  }

  static unsigned units_of(const ThumbInstruction& instruction) {
    if (instruction.kind == Kind::multiple || issue_cycles(instruction) > 1) return both_slots;
    switch (instruction.kind) {
      case Kind::multiply:
      case Kind::store:
        return multiplier_or_store;
      case Kind::bit_field:
        return shifter;
      case Kind::float_arithmetic:
      case Kind::float_multiply_add:
        return fpu;
      default:
        return instruction.shifts_operand ? shifter : 0U;
    }
  }

  static int issue_cycles(const ThumbInstruction& instruction) {
    switch (instruction.kind) {
      case Kind::multiple:
        return (instruction.words + 1) / 2;
      case Kind::divide:
        return kDivideCycles;
      case Kind::float_divide:
        return 15;  // A division takes 16 cycles, and a square root 14.
      default:
        return 1;
    }
  }

  static int result_delay(const ThumbInstruction& instruction) {
    switch (instruction.kind) {
      case Kind::multiply:
        return 1;
      case Kind::float_arithmetic:
        return 2;
      case Kind::float_multiply_add:
        return 4;
      default:
        return instruction.partial_word ? 1 : 0;
    }
  }
};

}  // namespace

std::unique_ptr<Core> cortex_m7() { return std::make_unique<CortexM7>(); }

}  // namespace motesmith
