#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/files.h"
#include "target/board.h"
#include "target/meter.h"

namespace motesmith {

// The values to pass to model_fix after `after` samples have been pushed.
struct TimedFix {
  int after = 0;
  Bytes values;
};

// The calls to make on a program that was exported under the name "model".
struct Workload {
  std::vector<Bytes> windows;  // Each is copied to model_input, and then model_run is called.
  // These samples are given to model_push in order, after one model_reset. It is empty if nothing is
  // streamed.
  Bytes stream;
  // If it is true, model_self_test is linked and called, and its flash and stack count.
  bool self_test = false;
  // The image is not run if its size alone is over one of these.
  std::optional<int64_t> ram_limit_bytes, flash_limit_bytes;
  int64_t cycle_limit = 0;  // A call that takes longer than this is stopped. 0 allows a billion cycles.
  std::stop_token cancel;
  std::vector<TimedFix> fixes;  // They are in order of time, and their results are among the stream's.
  bool wants_energy = false;    // Only a device with a power meter measures energy.
  // If it is above 1, the stream goes to model_push_block in blocks of this many samples. A new block starts
  // after a fix.
  int block = 1;
  // If it is false, a stream never runs a whole window. The windows then only check the outputs, so they
  // count toward neither `cycles` nor its limit.
  bool stream_calls_run = true;
  // These are the values of the constant arrays that the sources leave blank, by name. They are written into
  // the linked image.
  std::map<std::string, Bytes> blanks;
};

// A program that fails gives an outcome. Only a missing or broken tool causes an exception.
enum class Outcome { ran, too_large, compile_error, fault, out_of_cycles };

// If model_run takes less than this share of a stride's cycles, as in a tracker of detections, it is too
// brief for its power to be measured.
inline constexpr double kLeastRunShare = 0.02;

struct Measurement {
  Outcome outcome = Outcome::ran;
  std::string detail;  // It holds the compiler's message, or the kind and the place of a fault.

  // These sizes are the program's own share of the linked image, with library routines and without the
  // harness. They are known for every outcome but compile_error, even if the image is too large for the
  // board.
  int64_t flash_bytes = 0, static_bytes = 0, workspace_bytes = 0, state_bytes = 0;

  int64_t stack_bytes = 0;  // This is the deepest that any call went below its caller's stack pointer.
  int64_t cycles = 0;  // This is the slowest call of model_run, model_push, model_push_block or model_fix.
  // This adds up all calls from one result to the next; see StrideCounter. It equals `cycles` unless a stream
  // gave two results.
  int64_t stride_cycles = 0;
  int64_t run_cycles = 0;  // This is the slowest direct call of model_run, or the call that was metered.
  // These are the cycles of each kernel call, in order: in the slowest stride of a stream, or else in the
  // slowest model_run. A routine's own instructions count toward the call that follows them.
  std::vector<int64_t> call_cycles;

  std::vector<Bytes> window_outputs, stream_outputs;
  bool self_test_passed = false;
  // It is measured for model_run on the first window, unless that is too brief.
  std::optional<MeteredEnergy> energy;

  double run_share() const {
    return static_cast<double>(run_cycles) / static_cast<double>(std::max<int64_t>(stride_cycles, 1));
  }
  int64_t ram_bytes() const { return workspace_bytes + static_bytes + stack_bytes; }
};

// An emulator or a physical board, which runs a program and measures its costs.
class Device {
 public:
  virtual ~Device() = default;

  // Builds an export's `sources` as a user would, and runs the workload. It is thread-safe.
  virtual Measurement measure(const std::vector<TextFile>& sources, const Workload& workload) = 0;
  // Returns "emulated" or "measured", to say how the cycles are obtained.
  virtual std::string_view cost_source() const = 0;
};

// Returns true if the board's cross-compiler is on PATH. It runs nothing, so it is fast.
bool has_toolchain(const Board& board);

// Compiled files are kept for the device's lifetime, in a private folder under `scratch_parent`.
std::unique_ptr<Device> open_emulator(const Board& board, const fs::path& scratch_parent);

// Opens the physical board that the [runner] table describes; see docs/hardware.md. Nothing is connected
// until the first measurement. While the board, its probe or its meter is missing or in use, `measure` waits,
// and reports that through `tell` on its own thread.
std::unique_ptr<Device> open_board(const Board& board, const fs::path& scratch_parent,
                                   std::function<void(const std::string&)> tell);

}  // namespace motesmith
