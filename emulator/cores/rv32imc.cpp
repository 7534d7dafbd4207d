#include <unicorn/unicorn.h>

#include <cstring>

#include "emulator/core.h"

namespace motesmith {
namespace {

// The properties of an instruction that timing and the stack depend on. Capstone 4 does not know RISC-V, so
// they are decoded here.
struct RiscvOperation {
  enum class Kind { simple, load, jump, multiply_high, divide };

  Kind kind = Kind::simple;
  uint32_t result = 0, first = 0, second = 0;  // These are registers, and x0 stands for none.
  int addend = 0;                              // This is an ADDI's immediate.
};

constexpr uint32_t kRiscvStackPointer = 2;

// Extracts bits `high` down to `low`, as the specification numbers them.
uint32_t field(uint32_t bits, int high, int low) { return bits >> low & ((2U << (high - low)) - 1); }

int sign_extended(uint32_t value, int width) {
  return static_cast<int32_t>(value << (32 - width)) >> (32 - width);
}

RiscvOperation decode_full(uint32_t bits) {
  using enum RiscvOperation::Kind;
  const uint32_t rd = field(bits, 11, 7), rs1 = field(bits, 19, 15), rs2 = field(bits, 24, 20);
  const uint32_t function = field(bits, 14, 12);
  switch (field(bits, 6, 0)) {
    case 0x03:
      return {load, rd, rs1};
    case 0x13:  // with an immediate
      return {simple, rd, rs1, 0, function == 0 ? sign_extended(field(bits, 31, 20), 12) : 0};
    case 0x23:  // stores
    case 0x63:  // conditional branches
      return {simple, 0, rs1, rs2};
    case 0x33: {  // between registers
      const bool slow = field(bits, 31, 25) == 1 && function != 0;
      return {!slow ? simple : function < 4 ? multiply_high : divide, rd, rs1, rs2};
    }
    case 0x67:
      return {jump, rd, rs1};
    case 0x6F:
      return {jump, rd};
    default:
      return {simple, rd};
  }
}

RiscvOperation decode_compressed(uint32_t bits) {
  using enum RiscvOperation::Kind;
  const uint32_t rd = field(bits, 11, 7), rs2 = field(bits, 6, 2), top = field(bits, 12, 12);
  const uint32_t short_rs1 = 8 + field(bits, 9, 7), short_rs2 = 8 + field(bits, 4, 2);
  // The cases are octal. The first digit is the quadrant, and the second is the function.
  switch (field(bits, 1, 0) * 8 + field(bits, 15, 13)) {
    case 000:  // ADDI4SPN
      return {simple, short_rs2, kRiscvStackPointer};
    case 002:  // LW
      return {load, short_rs2, short_rs1};
    case 006:  // SW
      return {simple, 0, short_rs1, short_rs2};
    case 010:  // ADDI
      return {simple, rd, rd, 0, sign_extended(top << 5 | rs2, 6)};
    case 011:  // JAL
    case 015:  // J
      return {jump};
    case 013: {  // LUI, or ADDI16SP
      if (rd != kRiscvStackPointer) return {simple, rd};
      const uint32_t addend = top << 9 | field(bits, 4, 3) << 7 | field(bits, 5, 5) << 6 |
                              field(bits, 2, 2) << 5 | field(bits, 6, 6) << 4;
      return {simple, rd, rd, 0, sign_extended(addend, 10)};
    }
    case 014:  // shifts, logic and SUB
      return {simple, short_rs1, short_rs1, field(bits, 11, 10) == 3 ? short_rs2 : 0};
    case 016:  // BEQZ
    case 017:  // BNEZ
      return {simple, 0, short_rs1};
    case 020:  // SLLI
      return {simple, rd, rd};
    case 022:  // LWSP
      return {load, rd, kRiscvStackPointer};
    case 024:  // JR and JALR, or MV and ADD
      return rs2 == 0 ? RiscvOperation{jump, 0, rd} : RiscvOperation{simple, rd, top != 0 ? rd : 0, rs2};
    case 026:  // SWSP
      return {simple, 0, kRiscvStackPointer, rs2};
    default:
      return {simple, rd};
  }
}

std::string describe_riscv_exception(uint32_t cause) {
  constexpr uint32_t kIllegalInstruction = 2;
  return cause == kIllegalInstruction ? "undefined instruction" : "processor exception";
}

constexpr InstructionSet kRiscv{.architecture = UC_ARCH_RISCV,
                                .mode = UC_MODE_RISCV32,
                                .program_counter = UC_RISCV_REG_PC,
                                .stack_pointer = UC_RISCV_REG_SP,
                                .return_address = UC_RISCV_REG_RA,
                                .first_argument = UC_RISCV_REG_A0,
                                .code_tag = 0,
                                .describe_exception = describe_riscv_exception};

// A four-stage pipeline that issues one instruction at a time. The figures are usual for such a core, and
// are assumptions for any one chip.
class Rv32imc : public Core {
 public:
  Rv32imc() : Core({kRiscv, UC_CPU_RISCV32_SIFIVE_E31}) {}

  std::vector<Instruction> decode(std::span<const std::byte> code, uint32_t address) const override {
    using enum RiscvOperation::Kind;
    std::vector<Instruction> block;
    uint32_t loaded = 0;
    for (size_t offset = 0; offset < code.size(); offset += block.back().bytes) {
      uint32_t bits = 0;
      std::memcpy(&bits, &code[offset], std::min(sizeof bits, code.size() - offset));
      const bool compressed = field(bits, 1, 0) != 3;
      const auto [kind, result, first, second, addend] =
          compressed ? decode_compressed(bits) : decode_full(bits);
      const bool stalls = loaded != 0 && (first == loaded || second == loaded);
      const bool sets_stack_pointer = result == kRiscvStackPointer;
      block.push_back({.address = static_cast<uint32_t>(address + offset),
                       .bytes = compressed ? 2 : 4,
                       .cycles = (kind == divide          ? 33
                                  : kind == multiply_high ? 5
                                                          : 1) +
                                 (stalls ? 1 : 0),
                       .taken_cycles = kind == jump ? 1 : 2,
                       .stack_growth = sets_stack_pointer && first == result ? -addend : 0,
                       .sets_stack_pointer = sets_stack_pointer});
      loaded = kind == load ? result : 0;
    }
    return block;
  }
};

}  // namespace

std::unique_ptr<Core> rv32imc() { return std::make_unique<Rv32imc>(); }

}  // namespace motesmith
