#include "compile/lanes/lane_interpreter.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"

namespace motesmith {
namespace {

template <size_t size>
void move_elements(std::byte* apart, size_t pitch, std::byte* interleaved, int count, int lanes,
                   bool interleaves) {
  for (int lane = 0; lane < lanes; ++lane, apart += pitch, interleaved += size) {
    if (interleaves) {
      for (int i = 0; i < count; ++i) std::memcpy(interleaved + i * lanes * size, apart + i * size, size);
    } else {
      for (int i = 0; i < count; ++i) std::memcpy(apart + i * size, interleaved + i * lanes * size, size);
    }
  }
}

}  // namespace

bool LaneInterpreter::suits(const Executable& executable) {
  const Routine& run = executable.routine(kRunEntry);
  const auto gains = [](const Step& step) {
    const auto* call = std::get_if<Call>(&step.action);
    return call && lane_kernels().computing.contains(call->kernel);
  };
  const auto is_elsewhere = [](const Buffer& buffer) {
    return buffer.memory != Memory::workspace && buffer.memory != Memory::constant;
  };
  return run.inputs.size() == 1 && std::ranges::any_of(run.steps, gains) &&
         std::ranges::none_of(run.buffers, is_elsewhere);
}

LaneInterpreter::LaneInterpreter(const Executable& executable)
    : routine_(executable.routine(kRunEntry)),
      pitch_(executable.workspace_bytes),
      apart_(hwy::AllocateAligned<std::byte>(pitch_ * lanes())),
      interleaved_(hwy::AllocateAligned<std::byte>(pitch_ * lanes())),
      layouts_(pitch_, kUnused) {
  ensure(suits(executable), "a program that runs in lanes has one input and no state");
  if (!apart_ || !interleaved_) throw std::bad_alloc();
  std::fill_n(apart_.get(), pitch_ * lanes(), std::byte{0});
  std::fill_n(interleaved_.get(), pitch_ * lanes(), std::byte{0});
  plan_layout(routine_.buffers[routine_.inputs[0].buffer], kApart);
  for_each_call(routine_, [this](const Call& call, size_t /*step*/, std::span<const int> counters) {
    plan(call, counters);
  });
  for (const Place& output : routine_.outputs) plan_layout(routine_.buffers[output.buffer], kApart);
}

void LaneInterpreter::run(std::span<const Bytes> windows) {
  const Place& input = routine_.inputs[0];
  // Spare lanes repeat a window, since a kernel may rely on what the steps before it promise.
  for (int lane = 0; lane < lanes(); ++lane) {
    std::memcpy(own_address(routine_.buffers[input.buffer], lane) + input.offset,
                windows[lane % windows.size()].data(), routine_.input_types[0].bytes());
  }
  for (const std::function<void()>& action : actions_) action();
}

std::span<const std::byte> LaneInterpreter::output(int lane, size_t index) const {
  const Place& place = routine_.outputs.at(index);
  return {own_address(routine_.buffers[place.buffer], lane) + place.offset,
          static_cast<size_t>(routine_.output_types[index].bytes())};
}

// A lane form must see each buffer as the type that it has. A copy names no type, and takes only floats.
bool LaneInterpreter::can_interleave(const Call& call) const {
  return std::ranges::all_of(call.arguments, [&](const Argument& argument) {
    const auto* pointer = std::get_if<Pointer>(&argument);
    return !pointer || std::string_view(pointer->c_type ? pointer->c_type : "float") ==
                           c_type_of(routine_.buffers[pointer->place.buffer].type.element);
  });
}

void LaneInterpreter::plan(const Call& call, std::span<const int> counters) {
  const auto& forms = kernels_.computing.contains(call.kernel) ? kernels_.computing : kernels_.copying;
  const bool has_form = forms.contains(call.kernel) && can_interleave(call);
  for (const Argument& argument : call.arguments) {
    if (const auto* pointer = std::get_if<Pointer>(&argument)) {
      const Buffer& buffer = routine_.buffers[pointer->place.buffer];
      plan_layout(buffer, static_cast<int8_t>(has_form ? bytes_of(buffer.type.element) : kApart));
    }
  }
  if (has_form) {
    const ArgumentValues values = values_of(call, [&](const Place& place) {
      const Buffer& buffer = routine_.buffers[place.buffer];
      const bool is_table = buffer.memory == Memory::constant && buffer.type.element != Element::f32;
      return is_table ? own_address(buffer, 0) + place.offset_at(counters)
                      : interleaved_address(place.buffer) + place.offset_at(counters) * lanes();
    });
    actions_.emplace_back([form = forms.at(call.kernel), values] { form(values.data()); });
    return;
  }
  actions_.emplace_back([this, &call, at = std::vector(counters.begin(), counters.end())] {
    for (int lane = 0; lane < lanes(); ++lane) {
      call.invoke(values_of(call, [&](const Place& place) {
                    return own_address(routine_.buffers[place.buffer], lane) + place.offset_at(at);
                  }).data());
    }
  });
}

// Buffers overlay one another, so it is the workspace's bytes that have a layout.
void LaneInterpreter::plan_layout(const Buffer& buffer, int8_t wanted) {
  if (buffer.memory != Memory::workspace) return;
  const auto end = layouts_.begin() + std::min<ptrdiff_t>(buffer.offset + buffer.type.bytes(), pitch_);
  for (auto at = std::min(layouts_.begin() + buffer.offset, end); at != end;) {
    const int8_t given = *at;
    const auto next = std::find_if(at, end, [given](int8_t layout) { return layout != given; });
    const auto offset = static_cast<int>(at - layouts_.begin()), bytes = static_cast<int>(next - at);
    if (given != wanted && given > kApart) plan_move(offset, bytes, given, false);
    if (given != wanted && given != kUnused && wanted > kApart) plan_move(offset, bytes, wanted, true);
    std::fill(at, next, wanted);
    at = next;
  }
}

// An element that is only partly in the range belongs to a dead buffer, and is left alone.
void LaneInterpreter::plan_move(int offset, int bytes, int element_bytes, bool interleaves) {
  const auto move = element_bytes == 4 ? move_elements<4> : move_elements<2>;
  const int first = (offset + element_bytes - 1) / element_bytes * element_bytes;
  actions_.emplace_back([=, this] {
    move(apart_.get() + first, pitch_, interleaved_.get() + first * lanes(),
         (offset + bytes - first) / element_bytes, lanes(), interleaves);
  });
}

std::byte* LaneInterpreter::own_address(const Buffer& buffer, int lane) const {
  return buffer.memory == Memory::constant ? const_cast<std::byte*>(buffer.contents.data())
                                           : apart_.get() + lane * pitch_ + buffer.offset;
}

std::byte* LaneInterpreter::interleaved_address(int buffer) {
  const Buffer& given = routine_.buffers[buffer];
  if (given.memory == Memory::workspace) return interleaved_.get() + given.offset * lanes();
  auto& repeated = repeated_constants_[buffer];
  if (!repeated) {
    const std::vector<float> values = from_bytes<float>(given.contents);
    repeated = hwy::AllocateAligned<float>(values.size() * lanes());
    if (!repeated) throw std::bad_alloc();
    for (size_t i = 0; i < values.size(); ++i) std::fill_n(&repeated[i * lanes()], lanes(), values[i]);
  }
  return reinterpret_cast<std::byte*>(repeated.get());
}

}  // namespace motesmith
