#include "compile/interpreter.h"

#include <algorithm>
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
    for (std::vector<ArgumentValues>& arguments = arguments_.emplace_back();
         const Step& step : routine.steps) {
      const auto* call = std::get_if<Call>(&step.action);
      const auto start = [&](const Place& place) { return addresses[place.buffer] + place.offset; };
      arguments.push_back(call ? values_of(*call, start) : ArgumentValues{});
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
  if (int32_t one = 1; entry == kPushEntry && executable_.cadence) return gather(inputs[0], one);
  if (!first.then.empty()) finish_stride(first);
  return true;
}

void Interpreter::push(std::span<const std::byte> samples, const std::function<void()>& on_result) {
  const Routine& each = executable_.routine(kPushEntry);
  const size_t bytes = each.input_types.at(0).bytes();
  const bool takes_blocks = executable_.cadence && each.steps.empty();
  while (samples.size() >= bytes) {
    auto count = static_cast<int32_t>(std::min<size_t>(samples.size() / bytes, takes_blocks ? INT32_MAX : 1));
    if (takes_blocks ? gather(samples.data(), count) : call(kPushEntry, samples.data())) on_result();
    samples = samples.subspan(count * bytes);
  }
}

// This is what templates/push_samples.c.mustache does on the device. It lowers `count` to the samples taken.
bool Interpreter::gather(const void* samples, int32_t& count) {
  int32_t due = 0;
  count = ms_gather(&*executable_.cadence, counters_of_stream_, samples_, samples, count, &due);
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

std::byte* Interpreter::address(size_t routine, const Place& place, std::span<const int> counters) const {
  return buffers_[routine][place.buffer] + place.offset_at(counters);
}

void Interpreter::execute(size_t routine) {
  if (!executable_.routines[routine].outputs.empty()) finished_ = routine;
  for_each_call(
      executable_.routines[routine], [&](const Call& call, size_t step, std::span<const int> counters) {
        if (counters.empty()) return call.invoke(arguments_[routine][step].data());
        call.invoke(
            values_of(call, [&](const Place& place) { return address(routine, place, counters); }).data());
      });
}

Tensor evaluated(const Value& value) {
  Interpreter host(compile(Graph{{}, {value}}));
  host.call(kRunEntry, std::span<const void* const>());
  return {value->type, to_bytes(host.output())};
}

}  // namespace motesmith
