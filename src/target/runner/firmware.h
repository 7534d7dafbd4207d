#pragma once

#include <variant>

#include "target/device.h"
#include "target/firmware_builder.h"

namespace motesmith {

// The plan that boards/runner/runner.h reads. The two layouts must match.
struct RunnerPlan {
  Manifest manifest;
  uint32_t start, output_form;
  uint32_t flash, flash_end, ram, stack, stack_top, workspace, state, inbox, ram_end;
  uint32_t id;  // It identifies everything that is flashed.
};

struct Flashable {
  RunnerPlan plan;
  Bytes flash;
};

// Returns the runner's C files, with the board's support code as support.c.
std::vector<TextFile> runner_sources(const Board& board, const RunnerSettings& settings);

// Builds firmware in two parts: the runner, which is built once, and after it the model, which is linked as
// for the emulator. It is thread-safe.
class RunnerFirmware {
 public:
  // Throws an InputError if the runner cannot be built for the board.
  RunnerFirmware(const Board& board, const RunnerSettings& settings, const fs::path& scratch_parent);

  std::variant<Image, std::string> build_model(std::vector<TextFile> sources, bool self_test);
  // Joins the two parts, or explains why the model does not fit beside the runner.
  std::variant<Flashable, std::string> join_with(const Image& model, const Workload& workload) const;

 private:
  MemoryMap whole_;
  Image runner_;
  MemoryMap left_;  // This memory is left for the model.
  FirmwareBuilder builder_;
};

}  // namespace motesmith
