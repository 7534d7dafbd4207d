#include "compile/cost/layer_costs.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/hash.h"
#include "compile/memory/lifetimes.h"

namespace motesmith {
namespace {

// Bytes that two buffers share count once.
std::vector<int> bytes_in_use(const Routine& routine) {
  std::vector<Block> blocks;
  for (const auto& [buffer, block] : live_blocks(routine))
    blocks.emplace_back(block).offset = routine.buffers[buffer].offset;
  std::ranges::sort(blocks, {}, &Block::offset);
  std::vector<int> bytes(routine.steps.size()), ends(routine.steps.size());
  for (const Block& block : blocks) {
    for (int step = std::max(block.first, 0); step <= block.last && step < std::ssize(bytes); ++step) {
      bytes[step] += std::max(block.offset + block.bytes - std::max(block.offset, ends[step]), 0);
      ends[step] = std::max(ends[step], block.offset + block.bytes);
    }
  }
  return bytes;
}

struct Tally {
  std::vector<LayerCost> layers;
  std::set<uint64_t> counted;  // The emitter stores equal tables once.
  size_t calls = 0;
};

void add_layers(const Routine& routine, std::span<const int64_t> call_cycles, Tally& tally) {
  auto& [layers, counted, calls] = tally;
  const std::vector<int> in_use = bytes_in_use(routine);
  struct OpenLoop {
    size_t start;
    int turns_left;
  };
  std::vector<OpenLoop> loops;
  std::vector<char> is_seen(routine.steps.size());
  for (size_t at = 0; at < routine.steps.size(); ++at) {
    const Step& step = routine.steps[at];
    if (const auto* start = std::get_if<LoopStart>(&step.action)) loops.push_back({at, start->count});
    if (std::holds_alternative<LoopEnd>(step.action)) {
      if (--loops.back().turns_left > 0) {
        at = loops.back().start;
      } else {
        loops.pop_back();
      }
    }
    const auto* call = std::get_if<Call>(&step.action);
    if (!call) continue;
    auto layer = std::ranges::find(layers, step.layer, &LayerCost::name);
    if (layer == layers.end()) layer = layers.insert(layer, {step.layer, "", call->kernel.substr(3)});
    if (calls < call_cycles.size()) layer->cycles += call_cycles[calls];
    ++calls;
    if (std::exchange(is_seen[at], true)) continue;
    if (layer->result.empty() || !only_copies(step)) layer->result = step.result;
    layer->ram_bytes = std::max<int64_t>(layer->ram_bytes, in_use[at]);
    for (const Argument& argument : call->arguments) {
      const auto* pointer = std::get_if<Pointer>(&argument);
      if (!pointer) continue;
      const Bytes& contents = routine.buffers[pointer->place.buffer].contents;
      if (counted.insert(hash_bytes(contents)).second) layer->constant_bytes += std::ssize(contents);
    }
  }
}

}  // namespace

std::vector<LayerCost> layer_costs(const std::vector<const Routine*>& routines,
                                   std::span<const int64_t> call_cycles) {
  Tally tally;
  for (const Routine* routine : routines) add_layers(*routine, call_cycles, tally);
  ensure(call_cycles.empty() || tally.calls == call_cycles.size(),
         "the device made the routines' calls, and no others");
  return std::move(tally.layers);
}

void add_gathering(std::vector<LayerCost>& layers, int64_t stride_cycles) {
  for (const LayerCost& layer : layers) stride_cycles -= layer.cycles;
  layers.insert(layers.begin(),
                {"gathering", "the calls that push samples", "gather", std::max<int64_t>(stride_cycles, 0)});
}

}  // namespace motesmith
