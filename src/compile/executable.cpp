#include "compile/executable.h"

#include <algorithm>

#include "base/error.h"
#include "compile/stream/slide.h"
#include "graph/lowering.h"
#include "graph/verify.h"
#include "ops/ops.h"

namespace motesmith {
namespace {

// A window leaves the workspace if that saves at least this share of the workspace and the state.
constexpr double kLeastWindowSaving = 0.2;

int offset_in(const Routine& routine, const Place& place) {
  ensure(routine.buffers[place.buffer].memory == Memory::workspace, "what is handed on is in the workspace");
  return routine.buffers[place.buffer].offset + place.offset;
}

int planned_bytes(Routine& routine, const std::vector<Pin>& pins = {}, Placing placing = Placing::searched) {
  return (plan_memory(routine, pins, placing) + 7) & ~7;
}

// Lowers an entry and plans its memory, so that values lie where the routines before and after it have them.
// Returns the workspace that it needs.
int add_routine(Executable& executable, const Entry& entry, Placing placing) {
  const bool takes_argument = entry.name == kPushEntry || entry.name == kFixEntry;
  Routine routine = Lowering::lower(entry.graph, takes_argument ? Memory::argument : Memory::workspace);
  routine.name = entry.name;
  routine.then = entry.then;
  const size_t outputs = routine.outputs.size();
  std::vector<Pin> pins;
  if (!entry.then.empty()) {
    const Routine& next = executable.routine(entry.then);
    pins.push_back({routine.outputs.at(0), offset_in(next, next.inputs[0])});
  } else if (entry.name == kFollowEntry) {
    const Routine& before = executable.routine(executable.slides() ? kResultEntry : kRunEntry);
    if (before.output_types != routine.input_types)
      throw GraphError("follow does not take the outputs of run");
    for (size_t i = 0; i < before.outputs.size(); ++i)
      pins.push_back({routine.inputs[i], offset_in(before, before.outputs[i])});
    // The inputs are kept alive to the end, so that the plan cannot join a pinned input to a buffer that
    // would cover another one.
    std::ranges::copy(routine.inputs, std::back_inserter(routine.outputs));
  }
  const int bytes = planned_bytes(routine, pins, placing);
  routine.outputs.resize(outputs);
  executable.routines.push_back(std::move(routine));
  return bytes;
}

ms_cadence_t cadence_of(const Program& program, const TensorType& samples) {
  const int window = program.entry(kRunEntry).graph.inputs.at(0)->type.shape[0];
  return {.rows = samples.shape[0],
          .row_bytes = samples.row().bytes(),
          .hop = program.hop,
          .first_hop = (window - 1) % program.hop + 1,
          .hops_in_stride = program.stride / program.hop,
          .hops_in_window = (window - 1) / program.hop + 1};
}

void move_window_apart(Executable& executable, const Graph& graph, int stream_bytes) {
  Routine run = Lowering::lower(graph, Memory::argument);
  if (run.buffers[run.outputs.at(0).buffer].memory != Memory::workspace) return;
  const int bytes = std::max(planned_bytes(run), stream_bytes), saved = executable.workspace_bytes - bytes;
  if (saved < kLeastWindowSaving * (executable.workspace_bytes + executable.state_bytes())) return;
  run.name = kRunEntry;
  run.buffers[run.inputs.at(0).buffer].name = "window";
  executable.routines[executable.index_of(kRunEntry)] = std::move(run);
  executable.workspace_bytes = bytes;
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

std::vector<const Routine*> Executable::stride_routines() const {
  std::vector<const Routine*> order;
  const auto add = [&](const char* entry, int times = 1) {
    if (has(entry)) order.insert(order.end(), times, &routine(entry));
  };
  if (cadence) add(kHopEntry, cadence->hops_in_stride);
  add(kStrideEntry);
  add(cadence ? kResultEntry : kPushEntry);
  if (!slides()) add(kRunEntry);
  add(kFollowEntry);
  return order;
}

bool Executable::has_window_apart() const {
  const Routine& run = routine(kRunEntry);
  return run.buffers[run.inputs.at(0).buffer].memory == Memory::argument;
}

std::map<std::string, TensorType> Executable::variables() const {
  std::map<std::string, TensorType> types;
  for (const Routine& routine : routines) {
    for (const Buffer& buffer : routine.buffers) {
      if (buffer.memory != Memory::state) continue;
      TensorType& type = types[buffer.name] = buffer.type;
      if (type.bytes() % 4 != 0) type.shape = {((type.bytes() + 3) & ~3) / bytes_of(type.element)};
    }
  }
  if (cadence) types[kCountersVariable] = {Element::i32, {MS_STREAM_COUNTERS}};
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

Program with_streaming(const Graph& window_graph, int stride) {
  const Graph push{{ops::input("sample", window_graph.inputs.at(0)->type.row())}};
  return {{{kRunEntry, window_graph}, {kPushEntry, push}}, stride};
}

Executable compile(const Program& program, Placing placing) {
  if (program.stride > 0 && program.hop == 0) return compile(with_whole_windows(program), placing);
  verify(program);
  if (program.stride > 0 && program.entry(kPushEntry).graph.inputs.at(0)->type !=
                                program.entry(kRunEntry).graph.inputs.at(0)->type.row())
    throw GraphError("push does not take a row of the window");
  Executable executable;
  int stream_bytes = 0;
  for (const Entry& entry : program.entries) {
    const int bytes = add_routine(executable, entry, placing);
    executable.workspace_bytes = std::max(executable.workspace_bytes, bytes);
    if (entry.name != kRunEntry) stream_bytes = std::max(stream_bytes, bytes);
    for (const Buffer& buffer : executable.routines.back().buffers) {
      if (program.hop > 0 && buffer.memory == Memory::state && buffer.name == kSamplesVariable)
        executable.cadence = cadence_of(program, buffer.type);
    }
  }
  if (executable.slides() && placing == Placing::searched)
    move_window_apart(executable, program.entry(kRunEntry).graph, stream_bytes);
  return executable;
}

}  // namespace motesmith
