#include "emulator/thumb_operands.h"

#include <capstone/capstone.h>

#include <string_view>

namespace motesmith {
namespace {

using ThumbKind = ThumbInstruction::Kind;
using Operands = std::span<const cs_arm_op>;

constexpr RegisterSet kStackPointer = 1 << 13;

// Instructions are grouped by the start of their mnemonics, since Capstone's numbers do not group them.
bool named(const cs_insn& instruction, std::initializer_list<std::string_view> prefixes) {
  const std::string_view mnemonic = instruction.mnemonic;
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return mnemonic.starts_with(prefix); });
}

ThumbKind kind_of(const cs_insn& instruction) {
  using enum ThumbInstruction::Kind;
  const unsigned id = instruction.id;
  if (id == ARM_INS_BL || id == ARM_INS_BLX) return call;
  if (id == ARM_INS_B || id == ARM_INS_BX || id == ARM_INS_CBZ || id == ARM_INS_CBNZ) return branch;
  const auto is = [&](std::initializer_list<std::string_view> prefixes) {
    return named(instruction, prefixes);
  };
  if (is({"ldrd", "strd", "ldm", "stm", "push", "pop", "vldm", "vstm", "vpush", "vpop"})) return multiple;
  if (is({"ldr", "vldr"})) return load;
  if (is({"str", "vstr"})) return store;
  if (is({"it"})) return if_then;
  if (is({"tbb", "tbh"})) return table_branch;
  if (is({"sdiv", "udiv"})) return divide;
  if (is({"mul", "ml", "smu", "sml", "smm", "umu", "uml", "uma"})) return multiply;
  if (is({"vmov", "vmrs", "vmsr"})) return float_move;
  if (is({"vml", "vnml", "vfm", "vfnm"})) return float_multiply_add;
  if (is({"vdiv", "vsqrt"})) return float_divide;
  if (is({"v"})) return float_arithmetic;
  if (is({"u", "q", "sxt", "ssa", "ssub", "sadd", "sh", "sel", "sbfx", "bf", "pkh", "rev", "rbit", "clz"}))
    return bit_field;
  return simple;
}

RegisterSet bits_of(int reg) {
  if (reg >= ARM_REG_R0 && reg <= ARM_REG_R12) return RegisterSet{1} << (reg - ARM_REG_R0);
  if (reg >= ARM_REG_S0 && reg <= ARM_REG_S31) return RegisterSet{1} << (16 + reg - ARM_REG_S0);
  if (reg >= ARM_REG_D0 && reg <= ARM_REG_D15) return RegisterSet{3} << (16 + 2 * (reg - ARM_REG_D0));
  return reg == ARM_REG_SP ? kStackPointer : reg == ARM_REG_LR ? 1 << 14 : reg == ARM_REG_PC ? 1 << 15 : 0;
}

RegisterSet registers_in(Operands operands) {
  RegisterSet registers = 0;
  for (const cs_arm_op& operand : operands) {
    if (operand.type == ARM_OP_REG) registers |= bits_of(operand.reg);
  }
  return registers;
}

void describe_transfer(const cs_insn& instruction, Operands operands, ThumbInstruction& out) {
  const auto memory = std::ranges::find(operands, ARM_OP_MEM, &cs_arm_op::type);
  const bool on_stack = named(instruction, {"push", "pop", "vpush", "vpop"});
  // Capstone 4 does not set its write-back flag for every post-indexed form.
  const bool post_indexed = operands.back().type == ARM_OP_IMM;
  RegisterSet base = kStackPointer;
  if (memory != operands.end()) {
    base = bits_of(memory->mem.base);
    out.address_operands = bits_of(memory->mem.index);
    out.register_offset = out.address_operands != 0;
  } else if (!on_stack) {
    base = bits_of(operands[0].reg);
    operands = operands.subspan(1);
  }
  out.operands = out.address_operands |= base;
  if (on_stack || post_indexed || instruction.detail->arm.writeback) out.updated_base = base;

  (named(instruction, {"ld", "vld", "pop", "vpop"}) ? out.results : out.late_operands) =
      registers_in(operands);
  for (const cs_arm_op& operand : operands) out.words += std::popcount(registers_in({&operand, 1}));
  out.partial_word = named(instruction, {"ldrb", "ldrh", "ldrs"});

  if (out.updated_base != kStackPointer) return;
  if (memory != operands.end()) {
    out.stack_growth = post_indexed ? -operands.back().imm : -memory->mem.disp;
  } else {
    const bool descends = named(instruction, {"push", "vpush", "stmdb", "ldmdb", "vstmdb", "vldmdb"});
    out.stack_growth = (descends ? 4 : -4) * out.words;
  }
}

size_t result_count(const cs_insn& instruction, Operands operands, ThumbKind kind) {
  if (kind == ThumbKind::branch || kind == ThumbKind::call ||
      named(instruction, {"cm", "tst", "teq", "vcmp"}))
    return 0;
  if (named(instruction, {"smull", "umull", "smlal", "umlal", "smlsl", "umaal"})) return 2;
  if (kind == ThumbKind::float_move && operands.size() > 2)
    return std::popcount(bits_of(operands[0].reg)) == 1 ? 2 : 1;
  return 1;
}

void describe_operation(const cs_insn& instruction, Operands operands, ThumbInstruction& out) {
  const size_t results = std::min(result_count(instruction, operands, out.kind), operands.size());
  out.results = registers_in(operands.first(results));
  Operands sources = operands.subspan(results);
  if (out.kind == ThumbKind::float_multiply_add || named(instruction, {"smlal", "umlal", "smlsl", "umaal"})) {
    out.late_operands = out.results;
  } else if (out.kind == ThumbKind::multiply && sources.size() == 3) {
    out.late_operands = registers_in(sources.last(1));
    sources = sources.first(2);
  } else if (results == 1 && (operands[0].access & CS_AC_READ) != 0) {
    out.operands = out.results;  // The destination is an operand too, as in "adds r0, #1".
  }
  out.operands |= registers_in(sources);
  out.words = std::popcount(out.results);
  out.shifts_operand = !named(instruction, {"lsl", "lsr", "asr", "ror", "mov", "sxt", "uxt"}) &&
                       std::ranges::any_of(sources, [](const cs_arm_op& source) {
                         return source.shift.type != ARM_SFT_INVALID;
                       });

  const bool adjusts_stack = out.results == kStackPointer && operands.back().type == ARM_OP_IMM &&
                             operands[operands.size() - 2].reg == ARM_REG_SP;
  if (adjusts_stack && named(instruction, {"sub"})) out.stack_growth = operands.back().imm;
  if (adjusts_stack && named(instruction, {"add"})) out.stack_growth = -operands.back().imm;
}

}  // namespace

ThumbInstruction describe_thumb(const cs_insn& instruction) {
  ThumbInstruction out;
  out.kind = kind_of(instruction);
  out.sets_flags = instruction.detail->arm.update_flags;
  const Operands operands(instruction.detail->arm.operands, instruction.detail->arm.op_count);
  if (operands.empty()) return out;
  if (out.kind == ThumbKind::load || out.kind == ThumbKind::store || out.kind == ThumbKind::multiple) {
    describe_transfer(instruction, operands, out);
  } else {
    describe_operation(instruction, operands, out);
  }
  out.sets_stack_pointer = (out.results & kStackPointer) != 0;
  return out;
}

}  // namespace motesmith
