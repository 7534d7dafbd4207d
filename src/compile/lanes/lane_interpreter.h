#pragma once

#include <hwy/aligned_allocator.h>

#include "compile/executable.h"
#include "compile/lanes/lane_kernels.h"

namespace motesmith {

// Runs an executable's `run` on several windows at once, and gives the Interpreter's bits. Kernels that have
// a lane form take all the windows in one call, and the others take each in turn. It is not thread-safe.
class LaneInterpreter {
 public:
  // True if `run` has a kernel that gains from lanes, and takes one window and no state.
  static bool suits(const Executable& executable);

  explicit LaneInterpreter(const Executable& executable);
  LaneInterpreter(const LaneInterpreter&) = delete;
  LaneInterpreter& operator=(const LaneInterpreter&) = delete;

  int lanes() const { return kernels_.lanes; }
  // Runs at most lanes() windows.
  void run(std::span<const Bytes> windows);
  std::span<const std::byte> output(int lane, size_t index) const;

 private:
  // A byte of the workspace is unused so far, or in each window's own workspace. Any greater value is the
  // size of the element as which it lies in the interleaved one.
  static constexpr int8_t kUnused = -1, kApart = 0;

  void plan(const Call& call, std::span<const int> counters);
  bool can_interleave(const Call& call) const;
  void plan_layout(const Buffer& buffer, int8_t wanted);
  void plan_move(int offset, int bytes, int element_bytes, bool interleaves);
  std::byte* own_address(const Buffer& buffer, int lane) const;
  std::byte* interleaved_address(int buffer);

  const LaneKernels& kernels_ = lane_kernels();
  Routine routine_;
  size_t pitch_;  // from one window's workspace to the next
  hwy::AlignedFreeUniquePtr<std::byte[]> apart_, interleaved_;
  std::map<int, hwy::AlignedFreeUniquePtr<float[]>> repeated_constants_;
  std::vector<int8_t> layouts_;
  std::vector<std::function<void()>> actions_;
};

}  // namespace motesmith
