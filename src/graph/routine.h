#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "graph/tensor.h"

namespace motesmith {

// A routine is a lowered graph, which is a list of kernel calls. The host executes this same list that the
// emitter prints as C.

enum class Memory { workspace, constant, state, argument };

struct Buffer {
  Memory memory;
  std::string name;
  TensorType type;
  Bytes contents;  // Only a constant has contents.
  // A constant that is a C struct of int32_t has its type and field names here.
  std::string struct_type;
  std::vector<std::string> fields;
  int offset = 0;  // The memory plan sets this offset in the workspace.
};

// A place is an address, which may advance with the counters of the loops around it.
struct Place {
  struct Walk {
    int loop;  // Loops are numbered by depth, outermost first.
    int bytes;
    bool operator==(const Walk&) const = default;
  };
  int buffer = -1;
  int offset = 0;
  std::vector<Walk> walks;

  Place operator+(int bytes) const { return {buffer, offset + bytes, walks}; }
  ptrdiff_t offset_at(std::span<const int> counters) const {
    ptrdiff_t bytes = offset;
    for (const Walk& walk : walks) bytes += counters[walk.loop] * walk.bytes;
    return bytes;
  }
};

struct Pointer {
  Place place;
  const char* c_type;  // The kernel reads the memory as this C type.
};

using Argument = std::variant<int32_t, float, Pointer>;

union ArgumentValue {
  int32_t integer;
  float real;
  void* pointer;
};

using ArgumentValues = std::array<ArgumentValue, 16>;

template <class Parameter>
Parameter unwrapped(ArgumentValue value) {
  if constexpr (std::is_pointer_v<Parameter>) {
    return static_cast<Parameter>(value.pointer);
  } else if constexpr (std::is_same_v<Parameter, float>) {
    return value.real;
  } else {
    return value.integer;
  }
}

template <class... Parameters, size_t... index>
void spread_arguments(void (*function)(Parameters...), const ArgumentValue* arguments,
                      std::index_sequence<index...> /*indices*/) {
  function(unwrapped<Parameters>(arguments[index])...);
}

template <auto function>
void call_with(const ArgumentValue* arguments) {
  constexpr auto kIndices = []<class... Parameters>(void (*)(Parameters...)) {
    return std::index_sequence_for<Parameters...>();
  }(function);
  spread_arguments(function, arguments, kIndices);
}

struct Call {
  std::string kernel;
  std::function<void(const ArgumentValue* arguments)> invoke;
  std::vector<Argument> arguments;
  // This is the source of a user's function, whose kernel is named kOwnPrefix plus its name.
  std::string own_source;
};

// `address_of` says where a Place lies on the host.
template <class AddressOf>
ArgumentValues values_of(const Call& call, AddressOf address_of) {
  ArgumentValues values{};
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Argument& argument = call.arguments[i];
    if (const auto* pointer = std::get_if<Pointer>(&argument)) {
      values.at(i).pointer = address_of(pointer->place);
    } else if (const auto* integer = std::get_if<int32_t>(&argument)) {
      values.at(i).integer = *integer;
    } else {
      values.at(i).real = std::get<float>(argument);
    }
  }
  return values;
}

inline constexpr const char* kOwnPrefix = "ms_own_";
inline std::string own_declaration(const std::string& function) {
  return "void " + function +
         "(const float *x, int32_t count, const float *params, float *state, float *out);\n";
}

struct LoopStart {
  int count;
};
struct LoopEnd {};

struct Step {
  std::variant<Call, LoopStart, LoopEnd> action;
  std::string layer;
  std::string result;  // This describes the node's op and type, for comments in the generated C.

  // Lets the memory plan put `from`'s buffer at `to`, if this step is the last to use it.
  struct Overlay {
    Place from, to;
    int bytes = 0;         // The step reads this many bytes of `from`.
    bool is_copy = false;  // If the step only copies, the overlay makes it unnecessary.
  };
  std::vector<Overlay> overlays;  // The plan uses at most one of these.

  // Lets the result run into an input that this step is the last to use, if it starts at least `lead` bytes
  // before that input, and a multiple of `period`.
  struct Overlap {
    Place input, result;
    int lead = 0, period = 1;
  };
  std::optional<Overlap> overlap;
};

struct Routine {
  std::string name, then;  // These are the same as in Entry.
  std::vector<Buffer> buffers;
  std::vector<Step> steps;
  std::vector<Place> inputs, outputs;
  std::vector<TensorType> input_types, output_types;
};

// Visits the calls in the order that they run, each with its step's index and the counters of the loops
// around it.
template <class Visit>
void for_each_call(const Routine& routine, Visit visit) {
  std::vector<int> counters;
  std::vector<size_t> loop_starts;
  for (size_t at = 0; at < routine.steps.size(); ++at) {
    const auto& action = routine.steps[at].action;
    if (const auto* call = std::get_if<Call>(&action)) {
      visit(*call, at, std::span<const int>(counters));
    } else if (std::holds_alternative<LoopStart>(action)) {
      counters.push_back(0);
      loop_starts.push_back(at);
    } else if (++counters.back() < std::get<LoopStart>(routine.steps[loop_starts.back()].action).count) {
      at = loop_starts.back();
    } else {
      counters.pop_back();
      loop_starts.pop_back();
    }
  }
}

}  // namespace motesmith
