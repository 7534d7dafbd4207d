#include "emulator/thumb.h"

#include <capstone/capstone.h>
#include <unicorn/unicorn.h>

#include "base/error.h"
#include "emulator/thumb_operands.h"

namespace motesmith {
namespace {

std::string describe_arm_exception(uint32_t number) {
  // Unicorn reports unmapped memory by another route, so a data abort has only this cause.
  constexpr uint32_t kDataAbort = 4;
  return number == kDataAbort ? "unaligned access" : "processor exception";
}

// UC_MODE_MCLASS is not set, since it would override the CPU model.
constexpr InstructionSet kThumb{.architecture = UC_ARCH_ARM,
                                .mode = UC_MODE_THUMB,
                                .program_counter = UC_ARM_REG_PC,
                                .stack_pointer = UC_ARM_REG_SP,
                                .return_address = UC_ARM_REG_LR,
                                .first_argument = UC_ARM_REG_R0,
                                .code_tag = 1,
                                .describe_exception = describe_arm_exception};

}  // namespace

ThumbCore::ThumbCore(int unicorn_model, int mispredict_cycles)
    : Core({kThumb, unicorn_model, mispredict_cycles}) {
  ensure(cs_open(CS_ARCH_ARM, static_cast<cs_mode>(CS_MODE_THUMB | CS_MODE_MCLASS), &capstone_) == CS_ERR_OK,
         "Capstone decodes Thumb");
  cs_option(capstone_, CS_OPT_DETAIL, CS_OPT_ON);
}

ThumbCore::~ThumbCore() { cs_close(&capstone_); }

std::vector<Instruction> ThumbCore::decode(std::span<const std::byte> code, uint32_t address) const {
  std::vector<ThumbInstruction> block;
  for (size_t offset = 0; offset + 2 <= code.size(); offset += block.back().bytes) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(&code[offset]);
    // An instruction that Capstone does not know, such as a newer FPU's rounding or selection, counts as
    // simple.
    ThumbInstruction instruction;
    cs_insn* decoded = nullptr;
    if (cs_disasm(capstone_, bytes, code.size() - offset, address + offset, 1, &decoded) == 1) {
      instruction = describe_thumb(*decoded);
      cs_free(decoded, 1);
    }
    instruction.address = address + offset;
    instruction.bytes = bytes[1] >= 0xE8 ? 4 : 2;
    block.push_back(instruction);
  }
  price(block);
  return {block.begin(), block.end()};
}

}  // namespace motesmith
