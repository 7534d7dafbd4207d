#pragma once

#include <initializer_list>
#include <memory>
#include <optional>

#include "emulator/cycle_counter.h"
#include "emulator/memory.h"
#include "target/emulator_protocol.h"

struct uc_struct;

namespace motesmith {

// Thrown when the emulated program cannot continue.
struct Stop {
  Outcome outcome;
  std::string detail;
};

// An emulated core, with the job's image in its flash.
class Machine {
 public:
  explicit Machine(const EmulatorJob& job);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  // Runs a function until it returns, and gives its result.
  uint32_t call(uint32_t function, std::initializer_list<uint32_t> arguments, int64_t cycle_limit);
  // Returns nothing if the range is in neither RAM nor flash.
  std::optional<Bytes> read(uint32_t address, uint32_t bytes) const;

  Ram& ram() { return ram_; }
  // The counter holds the cycles of the latest call.
  const CycleCounter& counter() const { return counter_; }
  void track_warm_caches() { counter_.track_warm_caches(); }
  // Returns the deepest stack of any call since this method was last used.
  uint32_t take_stack_bytes();

 private:
  friend struct Hooks;

  void enter_block(uint32_t address, uint32_t bytes);
  bool store(uint32_t address, int bytes, int64_t value);
  void reach_stack(int64_t address);
  std::string describe(uint32_t address) const;
  void stop(Outcome outcome, const std::string& cause);
  void stop_at_cycle_limit();
  uint32_t get(int reg) const;
  void set(int reg, uint32_t value);

  std::unique_ptr<Core> core_;
  const InstructionSet& instruction_set_;
  const Image& image_;
  Bytes flash_pages_;
  Ram ram_;
  CycleCounter counter_;
  std::unique_ptr<uc_struct, void (*)(uc_struct*)> engine_;

  int64_t cycle_limit_ = 0;
  uint32_t block_address_ = 0;
  bool stack_pointer_was_set_ = false;
  uint32_t stack_top_, stack_lowest_;
  std::optional<Stop> stop_;
};

}  // namespace motesmith
