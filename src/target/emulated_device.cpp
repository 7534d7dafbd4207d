#include <fmt/core.h>

#include "base/error.h"
#include "base/units.h"
#include "target/device.h"
#include "target/emulator_program.h"
#include "target/emulator_protocol.h"
#include "target/firmware_builder.h"

namespace motesmith {
namespace {

constexpr int64_t kDefaultCycleLimit = 1'000'000'000;
// The emulator brings its own stack, so only the origins matter.
constexpr MemoryMap kEmulatedMemory{.flash_origin = 0x08000000, .ram_origin = 0x20000000};

// The RAM that the workload takes before any stack.
int64_t fixed_ram_bytes(const Image& image, const Workload& workload) {
  return int64_t{image.static_bytes} + image.manifest.workspace_bytes +
         (workload.stream.empty() ? 0 : image.manifest.state_bytes);
}

// Why the image is not worth running, or cannot be run.
std::optional<std::string> excess(const Image& image, const Workload& workload, const Board& board) {
  const struct {
    const char *memory, *bound;
    int64_t used;
    std::optional<int64_t> allowed;
  } limits[] = {
      {"RAM", "the limit is", int64_t{image.static_bytes} + image.manifest.workspace_bytes,
       workload.ram_limit_bytes},
      {"flash", "the limit is", image.model_flash_bytes, workload.flash_limit_bytes},
      {"RAM", "the board has", fixed_ram_bytes(image, workload), board.ram_bytes},
      {"flash", "the board has", image.model_flash_bytes, board.flash_bytes},
  };
  for (const auto& [memory, bound, used, allowed] : limits) {
    if (used > allowed.value_or(used)) {
      return fmt::format("needs {} of {}, and {} {}", format_bytes(used), memory, bound,
                         format_bytes(allowed.value_or(0)));
    }
  }
  return std::nullopt;
}

class EmulatedDevice : public Device {
 public:
  EmulatedDevice(const Board& board, const fs::path& scratch_parent)
      : board_(board), builder_(board, scratch_parent, kEmulatedMemory) {}

  Measurement measure(const std::vector<TextFile>& sources, const Workload& workload) override {
    const auto built = builder_.build(sources, workload.self_test);
    if (const auto* error = std::get_if<std::string>(&built)) return {Outcome::compile_error, *error};
    const auto& image = std::get<Image>(built);

    const auto reason = excess(image, workload, board_);
    Measurement measurement = reason ? Measurement{Outcome::too_large, *reason} : run(image, workload);
    measurement.flash_bytes = image.model_flash_bytes;
    measurement.static_bytes = image.static_bytes;
    measurement.workspace_bytes = image.manifest.workspace_bytes;
    measurement.state_bytes = image.manifest.state_bytes;
    return measurement;
  }

  std::string_view cost_source() const override { return "emulated"; }

 private:
  Measurement run(const Image& image, const Workload& workload) const {
    for (const Bytes& window : workload.windows) {
      ensure(window.size() == image.manifest.window_bytes, "a window is as long as the model's input");
    }
    if (!workload.stream.empty()) {
      ensure(image.manifest.sample_bytes > 0, "only a model with model_push is given a stream");
      ensure(workload.stream.size() % image.manifest.sample_bytes == 0, "a stream holds whole samples");
    }
    for (const TimedFix& fix : workload.fixes)
      ensure(fix.values.size() == image.manifest.fix_bytes, "a fix is as long as the model takes");
    const auto stack_room_bytes = static_cast<uint32_t>(board_.ram_bytes - fixed_ram_bytes(image, workload));
    EmulatorJob job{board_.core, image, board_.flash_timing, stack_room_bytes, workload};
    if (workload.cycle_limit == 0) job.workload.cycle_limit = kDefaultCycleLimit;
    return decode_measurement(run_emulator({}, encode(job), workload.cancel));
  }

  Board board_;
  FirmwareBuilder builder_;
};

}  // namespace

std::unique_ptr<Device> open_emulator(const Board& board, const fs::path& scratch_parent) {
  return std::make_unique<EmulatedDevice>(board, scratch_parent);
}

}  // namespace motesmith
