#include "target/device.h"
#include "target/emulator_program.h"
#include "target/emulator_protocol.h"
#include "target/firmware_builder.h"
#include "target/measure_build.h"

namespace motesmith {
namespace {

// The emulator provides its own stack, so only the origins matter.
constexpr MemoryMap kEmulatedMemory{.flash_origin = 0x08000000, .ram_origin = 0x20000000};

class EmulatedDevice : public Device {
 public:
  EmulatedDevice(const Board& board, const fs::path& scratch_parent)
      : board_(board), builder_(board, scratch_parent, kEmulatedMemory) {}

  Measurement measure(const std::vector<TextFile>& sources, const Workload& workload) override {
    return measure_build(builder_.build(sources, workload.self_test), workload, board_,
                         std::bind_front(&EmulatedDevice::run, this));
  }

  std::string_view cost_source() const override { return "emulated"; }

 private:
  Measurement run(const Image& image, const Workload& workload) const {
    const auto stack_room_bytes = static_cast<uint32_t>(board_.ram_bytes - fixed_ram_bytes(image, workload));
    const EmulatorJob job{board_.core, image, board_.flash_timing, stack_room_bytes, workload};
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
