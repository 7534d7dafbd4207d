#pragma once

#include <variant>

#include "target/device.h"
#include "target/firmware_builder.h"

namespace motesmith {

// What boards/runner/runner.h reads as its plan, word for word.
struct RunnerPlan {
  Manifest manifest;
  uint32_t start, output_form;
  uint32_t flash, flash_end, ram, stack, stack_top, workspace, state, inbox, ram_end;
  uint32_t id;  // of all that is flashed
};

struct Flashable {
  RunnerPlan plan;
  Bytes flash;
};

// The runner's own C files, with the board's support code as support.c.
std::vector<TextFile> runner_sources(const Board& board, const RunnerSettings& settings);

// Firmware in two parts: the runner, built once, and after it the model, linked as for the emulator.
// Thread-safe.
class RunnerFirmware {
 public:
  // Throws an InputError if the runner cannot be built for the board.
  RunnerFirmware(const Board& board, const RunnerSettings& settings, const fs::path& scratch_parent);

  std::variant<Image, std::string> build_model(std::vector<TextFile> sources, bool self_test);
  // The two parts as one, or why the model does not fit beside the runner.
  std::variant<Flashable, std::string> join_with(const Image& model, const Workload& workload) const;

 private:
  MemoryMap whole_;
  Image runner_;
  MemoryMap left_;  // for the model
  FirmwareBuilder builder_;
};

}  // namespace motesmith
