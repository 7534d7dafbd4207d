#pragma once

#include <functional>
#include <optional>
#include <string>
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

struct Call {
  std::string kernel;
  std::function<void(const ArgumentValue* arguments)> invoke;
  std::vector<Argument> arguments;
  // This is the source of a user's function, whose kernel is named kOwnPrefix plus its name.
  std::string own_source;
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

}  // namespace motesmith
