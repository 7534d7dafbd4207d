#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace motesmith {

struct Instruction {
  uint32_t address = 0;
  int bytes = 0;
  // It includes stalls but not flash wait states. It is 0 if the instruction is dual-issued with the one
  // before.
  int cycles = 0;
  int taken_cycles = 0;  // A taken branch costs this many more cycles.
  // It is set if the instruction has a constant effect on the stack, and is negative for a pop.
  int stack_growth = 0;
  bool sets_stack_pointer = false;
};

// A calling convention, in Unicorn's constants.
struct InstructionSet {
  int architecture, mode;
  int program_counter, stack_pointer, return_address;
  int first_argument;  // This register also holds the result. The other arguments follow it.
  uint32_t code_tag;   // These bits are set in a pointer to code.
  std::string (*describe_exception)(uint32_t number);
};

// One kind of processor, with its instruction set and its timing.
class Core {
 public:
  struct Traits {
    InstructionSet instruction_set;
    int unicorn_model;
    int mispredict_cycles = 0;  // It is 0 for a core that does not predict branches.
  };

  explicit Core(const Traits& traits) : traits_(traits) {}
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  virtual ~Core() = default;

  const Traits& traits() const { return traits_; }
  // Decodes straight-line code and counts its cycles, starting with an empty pipeline.
  virtual std::vector<Instruction> decode(std::span<const std::byte> code, uint32_t address) const = 0;

 private:
  Traits traits_;
};

// `name` is the core's name in a board file.
std::unique_ptr<Core> make_core(const std::string& name);

}  // namespace motesmith
