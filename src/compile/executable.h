#pragma once

#include <string_view>

#include "compile/streaming.h"
#include "graph/graph.h"
#include "graph/routine.h"

namespace motesmith {

// An executable is a program as kernel calls at planned addresses, ready to be interpreted or printed as C.
struct Executable {
  std::vector<Routine> routines;  // Each entry has a routine, and they share the workspace.
  int workspace_bytes = 0;        // This is a multiple of 8.
  // The host interprets `push` a sample at a time. The exported C moves whole blocks through this ring.
  std::optional<Ring> ring;

  bool has(std::string_view entry) const;
  size_t index_of(std::string_view entry) const;
  const Routine& routine(std::string_view entry) const { return routines[index_of(entry)]; }
  // Returns the state variables, by name.
  std::map<std::string, TensorType> variables() const;
  // Returns the size of model_state_t.
  int state_bytes() const;
};

// `run` takes a whole window, and `push` takes one sample.
inline constexpr const char* kRunEntry = "run";
inline constexpr const char* kPushEntry = "push";
// In a stream, `follow` takes the outputs of `run`, and gives the result in their place. Rules and trackers
// keep their state here, since `run` has none.
inline constexpr const char* kFollowEntry = "follow";

// `fix` takes a measurement whenever one comes, and gives a result like `follow`'s.
inline constexpr const char* kFixEntry = "fix";

Executable compile(const Program& program);
inline Executable compile(const Graph& graph) { return compile(Program{{{kRunEntry, graph}}}); }

}  // namespace motesmith
