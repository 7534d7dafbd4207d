#include "compile/executable.h"

#include <algorithm>

#include "base/error.h"
#include "compile/memory/memory_plan.h"
#include "graph/lowering.h"
#include "graph/verify.h"

namespace motesmith {

namespace {

int offset_in(const Routine& routine, const Place& place) {
  ensure(routine.buffers[place.buffer].memory == Memory::workspace, "what is handed on is in the workspace");
  return routine.buffers[place.buffer].offset + place.offset;
}

}  // namespace

bool Executable::has(std::string_view entry) const {
  return std::ranges::count(routines, entry, &Routine::name) > 0;
}

size_t Executable::index_of(std::string_view entry) const {
  const auto found = std::ranges::find(routines, entry, &Routine::name);
  ensure(found != routines.end(), "the program has the entry that is called");
  return found - routines.begin();
}

std::map<std::string, TensorType> Executable::variables() const {
  std::map<std::string, TensorType> types;
  for (const Routine& routine : routines) {
    for (const Buffer& buffer : routine.buffers) {
      if (buffer.memory == Memory::state) types[buffer.name] = buffer.type;
    }
  }
  // This counter lets model_push store most samples after one comparison. See templates/push_ring.c.mustache.
  if (ring) types["push_room"] = {Element::i32, {1}};
  return types;
}

int Executable::state_bytes() const {
  const auto padded = [](int bytes, int alignment) {
    return (bytes + alignment - 1) / alignment * alignment;
  };
  int bytes = 0, alignment = 1;
  for (const auto& [name, type] : variables()) {
    bytes = padded(bytes, bytes_of(type.element)) + type.bytes();
    alignment = std::max(alignment, bytes_of(type.element));
  }
  return padded(bytes, alignment);
}

Executable compile(const Program& program) {
  verify(program);
  Executable executable{.ring = ring_of(program)};
  for (const Entry& entry : program.entries) {
    const bool takes_argument = !entry.then.empty() || entry.name == kFixEntry;
    Routine routine = Lowering::lower(entry.graph, takes_argument ? Memory::argument : Memory::workspace);
    routine.name = entry.name;
    routine.then = entry.then;
    const size_t outputs = routine.outputs.size();
    std::vector<Pin> pins;
    if (!entry.then.empty()) {
      const Routine& next = executable.routine(entry.then);
      pins.push_back({routine.outputs.at(0), offset_in(next, next.inputs[0])});
    } else if (entry.name == kFollowEntry) {
      const Routine& run = executable.routine(kRunEntry);
      if (run.output_types != routine.input_types)
        throw GraphError("follow does not take the outputs of run");
      for (size_t i = 0; i < run.outputs.size(); ++i)
        pins.push_back({routine.inputs[i], offset_in(run, run.outputs[i])});
      // The inputs are kept alive to the end, so that the plan cannot join a pinned input to a buffer that
      // would cover another one.
      std::ranges::copy(routine.inputs, std::back_inserter(routine.outputs));
    }
    executable.workspace_bytes = std::max(executable.workspace_bytes, (plan_memory(routine, pins) + 7) & ~7);
    routine.outputs.resize(outputs);
    executable.routines.push_back(std::move(routine));
  }
  return executable;
}

}  // namespace motesmith
