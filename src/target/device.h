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

// For model_fix, after this many samples.
struct TimedFix {
  int after = 0;
  Bytes values;
};

// What to run on a program that was exported under the name "model".
struct Workload {
  std::vector<Bytes> windows;  // each is copied to model_input, then model_run is called
  // Samples, one after another, given to model_push after one model_reset. Empty for no streaming.
  Bytes stream;
  bool self_test = false;  // link and call model_self_test; its flash and stack then count
  // The image is not run if its size alone is over one of these.
  std::optional<int64_t> ram_limit_bytes, flash_limit_bytes;
  int64_t cycle_limit = 0;  // for any one call; a longer one is stopped. 0 allows a billion
  std::stop_token cancel;
  std::vector<TimedFix> fixes;  // in order; their results are among the stream's
  bool wants_energy = false;    // of a device that has a meter
  // Above 1, the stream goes to model_push_block, this many samples at once. A new block starts after a fix.
  int block = 1;
};

// A bad program is a result. Only a missing or broken tool is an exception.
enum class Outcome { ran, too_large, compile_error, fault, out_of_cycles };

// With less of a stride in model_run, as in a tracker of detections, it is too brief to show the
// power.
inline constexpr double kLeastRunShare = 0.02;

struct Measurement {
  Outcome outcome = Outcome::ran;
  std::string detail;  // the compiler's message, or the fault's kind and place

  // The program's own share of the linked image, library routines included and the harness left out.
  // Known for every outcome but compile_error, even where the image overflows the board.
  int64_t flash_bytes = 0, static_bytes = 0, workspace_bytes = 0, state_bytes = 0;

  int64_t stack_bytes = 0;  // the deepest of any call, from the caller's stack pointer
  int64_t cycles = 0;       // the slowest call of model_run, model_push, model_push_block or model_fix
  // All calls from one result to the next; see StrideCounter. It is `cycles` unless a stream gave two
  // results.
  int64_t stride_cycles = 0;
  int64_t run_cycles = 0;  // the slowest direct call of model_run, or the one that was metered
  // For the slowest direct call of model_run: the cycles of each call that it made, in order, with its
  // own instructions counted toward the call that follows them.
  std::vector<int64_t> call_cycles;

  std::vector<Bytes> window_outputs, stream_outputs;
  bool self_test_passed = false;
  std::optional<MeteredEnergy> energy;  // of model_run on the first window, unless that is too brief

  double run_share() const {
    return static_cast<double>(run_cycles) / static_cast<double>(std::max<int64_t>(stride_cycles, 1));
  }
  int64_t ram_bytes() const { return workspace_bytes + static_bytes + stack_bytes; }
};

// Somewhere to run a program and learn its costs.
class Device {
 public:
  virtual ~Device() = default;

  // Builds an export folder's `sources` as a user would, and runs the workload. Thread-safe.
  virtual Measurement measure(const std::vector<TextFile>& sources, const Workload& workload) = 0;
  // How the cycles are obtained: "emulated" or "measured".
  virtual std::string_view cost_source() const = 0;
};

// Whether the board's cross-compiler is on PATH. It runs nothing, so it is quick.
bool has_toolchain(const Board& board);

// Compiled files are kept for the device's lifetime, in a private folder under `scratch_parent`.
std::unique_ptr<Device> open_emulator(const Board& board, const fs::path& scratch_parent);

// The physical board that the board file's [runner] table leads to; docs/hardware.md describes it. Nothing is
// connected until the first measurement. While the board, its probe or its meter is away, or another user has
// the board, `measure` waits and says so through `tell`, from its own thread.
std::unique_ptr<Device> open_board(const Board& board, const fs::path& scratch_parent,
                                   std::function<void(const std::string&)> tell);

}  // namespace motesmith
