#pragma once

#include <array>
#include <functional>
#include <utility>

#include "graph/graph.h"
#include "graph/routine.h"

// Names a runtime function once, for both the host's call and the generated C.
#define KERNEL(function) ::motesmith::Kernel<function>(#function)

namespace motesmith {

// Checks arguments against a kernel's C signature at compile time, and calls it on the host.
template <auto function, class Signature = decltype(function)>
class Kernel;

template <auto function, class... Parameters>
class Kernel<function, void (*)(Parameters...)> {
 public:
  explicit Kernel(const char* name) : name_(name) {}

  Call operator()(
      std::conditional_t<std::is_pointer_v<Parameters>, const Place&, Parameters>... values) const {
    return {name_, call_with<function>, {wrap<Parameters>(values)...}};
  }

 private:
  template <class Parameter, class Given>
  static Argument wrap(const Given& value) {
    using Pointee = std::remove_cv_t<std::remove_pointer_t<Parameter>>;
    if constexpr (!std::is_pointer_v<Parameter>) {
      return value;
    } else if constexpr (std::is_arithmetic_v<Pointee>) {
      return Pointer{value, c_type_of(kElementOf<Pointee>)};
    } else {
      return Pointer{value, nullptr};
    }
  }

  const char* name_;
};

// An op's `lower` function emits its kernel calls through this. `in` and `out` refer to the node that is
// being lowered.
class Lowering {
 public:
  // Inputs are in the workspace, or with Memory::argument wherever the caller has them.
  static Routine lower(const Graph& graph, Memory inputs = Memory::workspace);

  const Place& in(size_t index) const { return frame_.inputs.at(index); }
  Place out();
  // Declares that the result is memory that exists already, so that none is allocated.
  void alias(Place place) { frame_.out = std::move(place); }
  Place scratch(TensorType type);
  Place table(std::string_view role, Tensor tensor);
  Place variable(const std::string& name, const TensorType& type);

  // Adds a constant C struct of int32_t. `fields` are its members' names, in order.
  template <class Struct, size_t count>
  Place record(std::string_view role, const char* type, const Struct& value,
               const char* const (&fields)[count]) {
    static_assert(sizeof value == count * sizeof(int32_t));
    return record(role, type, to_bytes(std::array{value}), {fields, fields + count});
  }

  void call(Call call);
  // Calls a kernel whose result may overwrite any one of its first `inputs` inputs.
  void call_in_place(Call call, size_t inputs = 1);
  // Calls a kernel whose result may partly overlap its first input. See Step::Overlap.
  void call_overlapping(Call call, int lead, int period);
  void copy(const Place& to, const Place& from, int bytes);

  // Emits a loop of `count` turns. `body` gets the loop's number, for use in Place::walks.
  void loop(int count, const std::function<void(int loop)>& body);
  // Lowers a nested graph here, and gives the places of its outputs.
  std::vector<Place> inline_graph(const Graph& graph, const std::vector<Place>& inputs);

 private:
  struct Frame {
    const Node* node = nullptr;
    std::string layer;
    std::vector<Place> inputs;
    Place out;
  };

  Place record(std::string_view role, const char* type, Bytes contents, std::vector<std::string> fields);
  Place add(Buffer buffer);
  Step& add(decltype(Step::action) action);

  Routine routine_;
  Frame frame_;
  int loop_depth_ = 0;
};

}  // namespace motesmith
