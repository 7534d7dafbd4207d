#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "emulator/core.h"

namespace motesmith {

// A register set has a bit for each of r0 to r15, and then for each of s0 to s31.
using RegisterSet = uint64_t;

// The properties of an instruction that the timing of any Cortex-M depends on.
struct ThumbInstruction : Instruction {
  enum class Kind {
    simple,
    bit_field,  // It extends, packs, saturates or works on SIMD lanes.
    multiply,
    divide,
    load,
    store,
    multiple,  // It loads or stores a pair or a list of registers.
    if_then,
    branch,
    call,
    table_branch,
    float_move,
    float_arithmetic,
    float_multiply_add,
    float_divide,
  };

  Kind kind = Kind::simple;
  int words = 0;  // A load or a store moves this many words.
  RegisterSet results = 0;
  RegisterSet operands = 0;       // They include the registers that form an address.
  RegisterSet late_operands = 0;  // Pipelines need these last: an accumulator, or a value to store.
  RegisterSet address_operands = 0, updated_base = 0;
  bool register_offset = false, partial_word = false, shifts_operand = false, sets_flags = false;

  bool uses_fpu() const { return (results | operands | late_operands) >> 16 != 0; }
  bool loads_program_counter() const { return (results >> 15 & 1) != 0; }
};

// Tracks the cycle at which each register's latest value becomes available.
class Scoreboard {
 public:
  int ready(RegisterSet registers) const {
    int cycle = 0;
    for (; registers != 0; registers &= registers - 1)
      cycle = std::max(cycle, ready_[std::countr_zero(registers)]);
    return cycle;
  }

  void write(RegisterSet registers, int cycle) {
    for (; registers != 0; registers &= registers - 1) ready_[std::countr_zero(registers)] = cycle;
  }

 private:
  std::array<int, 48> ready_{};
};

// Decodes Thumb code for all the Cortex-M cores. Each subclass adds only its cycle counts.
class ThumbCore : public Core {
 public:
  explicit ThumbCore(int unicorn_model, int mispredict_cycles = 0);
  ~ThumbCore() override;

  std::vector<Instruction> decode(std::span<const std::byte> code, uint32_t address) const final;

 protected:
  using Kind = ThumbInstruction::Kind;

  // Division takes 2 to 12 cycles, depending on its operands.
  static constexpr int kDivideCycles = 7;

  // Sets each instruction's cycles and taken_cycles.
  virtual void price(std::span<ThumbInstruction> block) const = 0;

 private:
  size_t capstone_ = 0;
};

}  // namespace motesmith
