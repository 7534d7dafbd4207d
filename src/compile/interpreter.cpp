#include "compile/interpreter.h"

#include <array>
#include <cstring>

#include "base/error.h"

namespace motesmith {

Interpreter::Interpreter(Executable executable)
    : executable_(std::move(executable)), workspace_(executable_.workspace_bytes) {
  for (const auto& [name, type] : executable_.variables()) state_[name].resize(type.bytes());
  if (executable_.cadence) {
    samples_ = state_.at(kSamplesVariable).data();
    counters_of_stream_ = reinterpret_cast<int32_t*>(state_.at(kCountersVariable).data());
  }
  for (Routine& routine : executable_.routines) {
    std::vector<std::byte*>& addresses = buffers_.emplace_back();
    for (Buffer& buffer : routine.buffers) {
      if (buffer.memory == Memory::argument) buffer.contents.resize(buffer.type.bytes());
      addresses.push_back(buffer.memory == Memory::workspace ? workspace_.data() + buffer.offset
                          : buffer.memory == Memory::state   ? state_.at(buffer.name).data()
                                                             : buffer.contents.data());
    }
  }
}

bool Interpreter::call(std::string_view entry, std::span<const void* const> inputs) {
  size_t index = executable_.index_of(entry);
  const Routine& first = executable_.routines[index];
  ensure(inputs.size() == first.inputs.size(), "a call gives every input");
  for (size_t i = 0; i < inputs.size(); ++i) {
    std::memcpy(address(index, first.inputs[i]), inputs[i], first.input_types[i].bytes());
  }
  execute(index);
  if (entry == kPushEntry && executable_.cadence) return gather(inputs[0]);
  if (!first.then.empty()) finish_stride(first);
  return true;
}

// This is what templates/push_samples.c.mustache does on the device.
bool Interpreter::gather(const void* sample) {
  int32_t due = 0;
  ms_gather(&*executable_.cadence, counters_of_stream_, samples_, sample, 1, &due);
  if (due >= MS_DUE_HOP) execute_any(kHopEntry);
  if (due >= MS_DUE_STRIDE) execute_any(kStrideEntry);
  if (due < MS_DUE_RESULT) return false;
  execute_any(kResultEntry);
  finish_stride(executable_.routine(kResultEntry));
  return true;
}

void Interpreter::finish_stride(const Routine& last) {
  execute_any(last.then);
  execute_any(kFollowEntry);
}

void Interpreter::execute_any(std::string_view entry) {
  if (executable_.has(entry)) execute(executable_.index_of(entry));
}

void Interpreter::reset() {
  for (auto& [name, bytes] : state_) std::ranges::fill(bytes, std::byte{0});
}

std::span<const std::byte> Interpreter::output(size_t index) const {
  const Routine& routine = executable_.routines[finished_];
  return {address(finished_, routine.outputs.at(index)),
          static_cast<size_t>(routine.output_types[index].bytes())};
}

std::byte* Interpreter::address(size_t routine, const Place& place) const {
  ptrdiff_t offset = place.offset;
  for (const Place::Walk& walk : place.walks) offset += counters_[walk.loop] * walk.bytes;
  return buffers_[routine][place.buffer] + offset;
}

void Interpreter::execute(size_t routine) {
  if (!executable_.routines[routine].outputs.empty()) finished_ = routine;
  const std::vector<Step>& steps = executable_.routines[routine].steps;
  for (size_t at = 0; at < steps.size(); ++at) {
    const auto& action = steps[at].action;
    if (const auto* call = std::get_if<Call>(&action)) {
      std::array<ArgumentValue, 16> values;
      for (size_t i = 0; i < call->arguments.size(); ++i) {
        const Argument& argument = call->arguments[i];
        if (const auto* pointer = std::get_if<Pointer>(&argument)) {
          values.at(i).pointer = address(routine, pointer->place);
        } else if (const auto* integer = std::get_if<int32_t>(&argument)) {
          values.at(i).integer = *integer;
        } else {
          values.at(i).real = std::get<float>(argument);
        }
      }
      call->invoke(values.data());
    } else if (std::holds_alternative<LoopStart>(action)) {
      counters_.push_back(0);
      loop_starts_.push_back(at);
    } else if (++counters_.back() < std::get<LoopStart>(steps[loop_starts_.back()].action).count) {
      at = loop_starts_.back();
    } else {
      counters_.pop_back();
      loop_starts_.pop_back();
    }
  }
}

Tensor evaluated(const Value& value) {
  Interpreter host(compile(Graph{{}, {value}}));
  host.call(kRunEntry, std::span<const void* const>());
  return {value->type, to_bytes(host.output())};
}

}  // namespace motesmith
