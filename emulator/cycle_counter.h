#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "emulator/core.h"
#include "emulator/flash_model.h"
#include "target/image.h"

namespace motesmith {

// A basic block, in which only the last instruction may branch. It is decoded once, however often it runs.
struct Block {
  struct Fetch {
    uint32_t word;
    int cycles;  // These are the cycles of the instructions that end in this flash word.
  };

  uint32_t address = 0, bytes = 0;
  int cycles = 0, taken_cycles = 0;
  std::vector<Fetch> fetches;
  int stack_depth = 0;  // The block is known to go this far below its initial stack pointer.
  bool sets_stack_pointer = false;
  bool starts_function = false;
  bool is_in_routine = false;  // A routine is a function that makes a program's kernel calls.

  // The branch predictor's entry for the block. A confident prediction survives one miss, such as a loop's
  // end.
  struct Prediction {
    uint64_t call = 0;  // The prediction is valid only during this call.
    uint32_t address = 0;
    bool confident = false;
  } prediction;
};

// Adds up the cycles of one call, from the blocks that it runs and the flash that it reads.
class CycleCounter {
 public:
  CycleCounter(const Core& core, const Image& image, const FlashTiming& timing);

  // The caches and the branch predictor start empty, since the application runs between calls.
  void begin_call();
  const Block& enter(uint32_t address, uint32_t bytes);
  void read_flash(uint32_t address, int bytes) {
    const uint32_t offset = address - image_.flash_origin;
    const int wait = flash_.read(offset, bytes);
    cycles_ += wait;
    if (warm_flash_) saved_cycles_ += wait - warm_flash_->read(offset, bytes);
  }
  void end_call();

  // After this call, the counter also simulates caches that are never emptied, as in a steady stream. That
  // slows the emulation.
  void track_warm_caches();

  int64_t cycles() const { return cycles_; }
  // Returns the same call's cycles with the caches as the earlier calls left them.
  int64_t warm_cycles() const { return cycles_ - saved_cycles_; }
  // Returns the values for Measurement::call_cycles. They are counted with warm caches, once those are
  // tracked.
  const std::vector<int64_t>& call_cycles() const { return call_cycles_; }

 private:
  Block decode(uint32_t address, uint32_t bytes) const;
  void note_kernel_calls(const Block& next);
  int cycles_to_leave(Block& block, uint32_t next) const;

  const Core& core_;
  const Image& image_;
  FlashTiming timing_;
  FlashModel flash_;
  std::optional<FlashModel> warm_flash_;
  std::vector<std::unique_ptr<Block>> blocks_;  // The index counts halfwords of flash.

  int64_t cycles_ = 0, saved_cycles_ = 0;
  uint64_t calls_ = 0;
  Block* running_ = nullptr;
  bool in_kernel_ = false;
  std::optional<int64_t> cycles_attributed_;  // This is set when the first routine is entered.
  std::vector<int64_t> call_cycles_;
};

}  // namespace motesmith
