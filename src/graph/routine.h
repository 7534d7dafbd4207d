#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "graph/tensor.h"

namespace motesmith {

// A lowered graph: a list of kernel calls. The host executes this same list that the emitter prints as C.

enum class Memory { workspace, constant, state, argument };

struct Buffer {
  Memory memory;
  std::string name;
  TensorType type;
  Bytes contents;  // of a constant
  // A constant that is a C struct of int32_t has its type and field names here.
  std::string struct_type;
  std::vector<std::string> fields;
  int offset = 0;  // in the workspace, once planned
};

// An address, which may advance with the counters of the loops around it.
struct Place {
  struct Walk {
    int loop;  // by depth, outermost first
    int bytes;
    bool operator==(const Walk&) const = default;
  };
  int buffer = -1;
  int offset = 0;
  std::vector<Walk> walks;

  Place operator+(int bytes) const { return {buffer, offset + bytes, walks}; }
};

struct Pointer {
  Place place;
  const char* c_type;  // what the kernel reads it as
};

using Argument = std::variant<int32_t, float, Pointer>;

union ArgumentValue {
  int32_t integer;
  float real;
  void* pointer;
};

struct Call {
  std::string kernel;
  std::function<void(const ArgumentValue* arguments)> invoke;
  std::vector<Argument> arguments;
  std::string own_source;  // of a user's function, whose kernel is kOwnPrefix and its name
};

inline constexpr const char* kOwnPrefix = "ms_own_";
inline std::string own_declaration(const std::string& function) {
  return "void " + function +
         "(const float *x, int32_t count, const float *params, float *state, float *out);\n";
}

struct LoopStart {
  int count;
};
struct LoopEnd {};

// Ends the entry, with no result, unless the int32_t at `place` equals `value`.
struct ReturnUnless {
  Place place;
  int32_t value;
};

struct Step {
  std::variant<Call, LoopStart, LoopEnd, ReturnUnless> action;
  std::string layer;
  std::string result;  // the node's op and type, for comments

  // Lets the memory plan put `from`'s buffer at `to`, if this step is the last to use it.
  struct Overlay {
    Place from, to;
    int bytes = 0;         // of `from` that the step reads
    bool is_copy = false;  // the step then has nothing left to do
  };
  std::vector<Overlay> overlays;  // at most one is taken

  // Lets the result run into an input that this step is the last to use, if it starts at least `lead` bytes
  // before that input, and a multiple of `period`.
  struct Overlap {
    Place input, result;
    int lead = 0, period = 1;
  };
  std::optional<Overlap> overlap;
};

struct Routine {
  std::string name, then;  // as in Entry
  std::vector<Buffer> buffers;
  std::vector<Step> steps;
  std::vector<Place> inputs, outputs;
  std::vector<TensorType> input_types, output_types;
};

}  // namespace motesmith
