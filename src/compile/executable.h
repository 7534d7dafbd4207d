#pragma once

#include <string_view>

#include "compile/memory/memory_plan.h"
#include "graph/graph.h"
#include "graph/routine.h"

extern "C" {
#include "runtime/memory/ms_stream.h"
}

namespace motesmith {

// `run` takes a whole window.
inline constexpr const char* kRunEntry = "run";
// `push` takes one frame, and hands it to `run`. In a program with a stride it takes one sample, and has only
// the effects that each sample needs, such as a filter's clock.
inline constexpr const char* kPushEntry = "push";
// In a stream, `follow` takes the outputs of `run`, and gives the result in their place. Rules and trackers
// keep their state here, since `run` has none.
inline constexpr const char* kFollowEntry = "follow";
// `fix` takes a measurement whenever one comes, and gives a result like `follow`'s.
inline constexpr const char* kFixEntry = "fix";
// That entry's input has this name if it ends with the accuracy that the fix states.
inline constexpr const char* kFixWithAccuracy = "fix_with_accuracy";
inline bool takes_accuracy(const Program& program) {
  return program.has(kFixEntry) && program.entry(kFixEntry).graph.inputs.at(0)->name == kFixWithAccuracy;
}

// The compiler adds these to a program with a stride; see stream/slide.h. The first two bring the state up to
// date after each hop and each stride, and may be absent. `result` gives the outputs of `run` from the state.
inline constexpr const char* kHopEntry = "hop";
inline constexpr const char* kStrideEntry = "stride";
inline constexpr const char* kResultEntry = "result";
// These variables have the newest samples, and the counters of ms_stream.h.
inline constexpr const char* kSamplesVariable = "stream_samples";
inline constexpr const char* kCountersVariable = "stream_counters";

// An executable is a program as kernel calls at planned addresses, ready to be interpreted or printed as C.
struct Executable {
  std::vector<Routine> routines;        // Each entry has a routine, and they share the workspace.
  int workspace_bytes = 0;              // This is a multiple of 8.
  std::optional<ms_cadence_t> cadence;  // Only a program with a stride has one.

  bool has(std::string_view entry) const;
  size_t index_of(std::string_view entry) const;
  const Routine& routine(std::string_view entry) const { return routines[index_of(entry)]; }
  // Lists the routines that a stream runs from one result to the next, but for each sample's own effects.
  std::vector<const Routine*> stride_routines() const;
  // True if a stream computes its results without `run`.
  bool slides() const { return has(kResultEntry) && routine(kResultEntry).then.empty(); }
  // True if `run` reads its window from outside the workspace, so that a stream needs no room for one.
  bool has_window_apart() const;
  // Returns the state variables, by name. Each fills whole words.
  std::map<std::string, TensorType> variables() const;
  // Returns the size of model_state_t.
  int state_bytes() const;
};

// Builds a program that gives the outputs of `window_graph` once the first window is full, and every `stride`
// samples after that.
Program with_streaming(const Graph& window_graph, int stride);

// The same as Executable::slides.
inline bool slides(const Program& program) {
  return program.has(kResultEntry) && program.entry(kResultEntry).then.empty();
}

Executable compile(const Program& program, Placing placing = Placing::searched);
inline Executable compile(const Graph& graph, Placing placing = Placing::searched) {
  return compile(Program{{{kRunEntry, graph}}}, placing);
}

}  // namespace motesmith
