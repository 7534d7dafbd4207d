#include "compile/memory/lifetimes.h"

#include <algorithm>

namespace motesmith {

std::vector<int> buffers_of(const Step& step) {
  std::vector<int> buffers;

  if (const auto* call = std::get_if<Call>(&step.action)) {
    for (const Argument& argument : call->arguments) {
      if (const auto* pointer = std::get_if<Pointer>(&argument)) buffers.push_back(pointer->place.buffer);
    }
  }
  return buffers;
}

std::map<int, Block> live_blocks(const Routine& routine) {
  std::map<int, Block> blocks;
  const auto use = [&](int buffer, int step) {
    if (routine.buffers[buffer].memory != Memory::workspace) return;
    const int bytes = (routine.buffers[buffer].type.bytes() + 3) & ~3;
    Block& block = blocks.emplace(buffer, Block{buffer, 0, bytes}).first->second;
    block.first = std::min(block.first, step);
    block.last = std::max(block.last, step);
  };
  const int steps = static_cast<int>(routine.steps.size());
  for (const Place& input : routine.inputs) use(input.buffer, -1);
  for (const Place& output : routine.outputs) use(output.buffer, steps);
  for (int step = 0; step < steps; ++step) {
    for (const int buffer : buffers_of(routine.steps[step])) use(buffer, step);
  }
  std::vector<int> starts;
  for (int step = 0; step < steps; ++step) {
    if (std::holds_alternative<LoopStart>(routine.steps[step].action)) starts.push_back(step);
    if (!std::holds_alternative<LoopEnd>(routine.steps[step].action)) continue;
    const Block loop{.first = starts.back(), .last = step};
    starts.pop_back();
    for (const auto& [buffer, block] : blocks) {
      if (!block.lives_with(loop) || (block.first > loop.first && block.last < loop.last)) continue;
      use(buffer, loop.first);
      use(buffer, loop.last);
    }
  }
  for (int step = 0; step < steps; ++step) {
    const auto& overlap = routine.steps[step].overlap;
    if (!overlap || !overlap->input.walks.empty()) continue;
    const auto input = blocks.find(overlap->input.buffer);
    Block& result = blocks.at(overlap->result.buffer);
    const bool is_read_once = std::ranges::count(buffers_of(routine.steps[step]), overlap->input.buffer) == 1;
    if (input != blocks.end() && input->second.last == step && result.first == step && is_read_once)
      result.overlap = {input->first, overlap->input.offset, overlap->lead, overlap->period};
  }
  return blocks;
}

}  // namespace motesmith
