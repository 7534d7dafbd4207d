#include "emulator/cycle_counter.h"

#include "emulator/memory.h"

namespace motesmith {
namespace {

FlashModel flash_model_for(const Image& image, const FlashTiming& timing) {
  return {timing, whole_pages(image.flash.size()) + kPageBytes};
}

}  // namespace

CycleCounter::CycleCounter(const Core& core, const Image& image, const FlashTiming& timing)
    : core_(core),
      image_(image),
      timing_(timing),
      flash_(flash_model_for(image, timing)),
      blocks_(whole_pages(image.flash.size()) / 2) {}

void CycleCounter::track_warm_caches() { warm_flash_ = flash_model_for(image_, timing_); }

void CycleCounter::begin_call() {
  flash_.clear();
  cycles_ = saved_cycles_ = 0;
  cycles_attributed_.reset();
  ++calls_;
  running_ = nullptr;
  in_kernel_ = false;
  call_cycles_.clear();
}

const Block& CycleCounter::enter(uint32_t address, uint32_t bytes) {
  const bool was_in_routine = running_ && running_->is_in_routine;
  if (running_) cycles_ += cycles_to_leave(*running_, address);
  std::unique_ptr<Block>& block = blocks_[(address - image_.flash_origin) / 2];
  if (!block || block->bytes != bytes) [[unlikely]] {
    block = std::make_unique<Block>(decode(address, bytes));
  }
  running_ = block.get();

  if (block->is_in_routine || was_in_routine) [[unlikely]]
    note_kernel_calls(*block);

  int wait = 0;
  for (const Block::Fetch& fetch : block->fetches) wait += flash_.fetch(fetch.word, fetch.cycles);
  cycles_ += block->cycles + wait;
  if (warm_flash_) {
    saved_cycles_ += wait;
    for (const Block::Fetch& fetch : block->fetches)
      saved_cycles_ -= warm_flash_->fetch(fetch.word, fetch.cycles);
  }
  return *block;
}

void CycleCounter::end_call() {
  if (running_) cycles_ += cycles_to_leave(*running_, image_.halt);
  if (in_kernel_) call_cycles_.push_back(0);  // This is a tail call.
  if (!call_cycles_.empty()) call_cycles_.back() += warm_cycles() - cycles_attributed_.value_or(0);
}

// A kernel is called when a routine jumps to the start of another function. A return never lands there.
void CycleCounter::note_kernel_calls(const Block& next) {
  if (!cycles_attributed_) cycles_attributed_ = warm_cycles();
  if (next.is_in_routine && in_kernel_) {
    call_cycles_.push_back(warm_cycles() - *cycles_attributed_);
    cycles_attributed_ = warm_cycles();
  }
  in_kernel_ = !next.is_in_routine && next.starts_function;
}

int CycleCounter::cycles_to_leave(Block& block, uint32_t next) const {
  const uint32_t straight_on = block.address + block.bytes;
  const int cycles = next == straight_on ? 0 : block.taken_cycles;
  const int mispredict_cycles = core_.traits().mispredict_cycles;
  if (mispredict_cycles == 0) return cycles;

  Block::Prediction& prediction = block.prediction;
  if (prediction.call != calls_) prediction = {calls_, straight_on};
  const bool right = prediction.address == next;
  if (!prediction.confident) prediction.address = next;
  prediction.confident = right;
  return cycles + (right ? 0 : mispredict_cycles);
}

Block CycleCounter::decode(uint32_t address, uint32_t bytes) const {
  // A wild jump can land in the padding after the image.
  const size_t offset = std::min<size_t>(address - image_.flash_origin, image_.flash.size());
  const auto code =
      std::span(image_.flash).subspan(offset, std::min<size_t>(bytes, image_.flash.size() - offset));

  Block block{address, bytes};
  block.starts_function = image_.functions.contains(address);
  const std::string function = image_.place_of(address);
  block.is_in_routine =
      function == "model_run" || function.starts_with("model_run_on") || function.starts_with("model_do_");
  int depth = 0;
  for (const Instruction& instruction : core_.decode(code, address)) {
    const uint32_t first = instruction.address - image_.flash_origin;
    for (const uint32_t word : {flash_.word_of(first), flash_.word_of(first + instruction.bytes - 1)}) {
      if (block.fetches.empty() || block.fetches.back().word != word) block.fetches.push_back({word, 0});
    }
    block.fetches.back().cycles += instruction.cycles;
    block.cycles += instruction.cycles;
    block.taken_cycles = instruction.taken_cycles;
    depth += instruction.stack_growth;
    block.stack_depth = std::max(block.stack_depth, depth);
    block.sets_stack_pointer |= instruction.sets_stack_pointer;
  }
  return block;
}

}  // namespace motesmith
