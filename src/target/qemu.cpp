#include "target/qemu.h"

#include <fmt/core.h>

#include "base/assets.h"
#include "base/error.h"
#include "base/process.h"
#include "base/units.h"
#include "target/firmware_builder.h"

namespace motesmith {
namespace {

// These are the exit statuses of boards/self_test_main.c.
enum SelfTestStatus { passed = 70, wrong_output = 71, faulted = 72 };

constexpr int64_t kStackAllowanceBytes = 64 << 10;

int64_t ram_in_use_bytes(const Image& image) {
  return int64_t{image.static_bytes} + image.manifest.workspace_bytes;
}

// QEMU's RAM starts as zeros, and a chip's does not, so junk is loaded there beside the flash's contents.
ProcessResult boot_image(const CoreKind& core, const Image& image, const TemporaryFolder& folder,
                         double time_limit_s) {
  folder.write("flash.bin", {reinterpret_cast<const char*>(image.flash.data()), image.flash.size()});
  folder.write("ram.bin", std::string(ram_in_use_bytes(image) + sizeof(uint64_t), '\xA5'));
  const auto loader = [](const char* file, uint32_t address) {
    return fmt::format("loader,file={},addr={:#x},force-raw=on", file, address);
  };
  std::vector<std::string> argv{core.family.qemu, "-machine", core.qemu.name, "-nodefaults",
                                "-display",       "none",     "-semihosting"};
  argv.insert(argv.end(), {"-device", loader("flash.bin", core.qemu.memory.flash_origin)});
  argv.insert(argv.end(), {"-device", loader("ram.bin", core.qemu.memory.ram_origin)});
  argv.insert(argv.end(), core.qemu.options.begin(), core.qemu.options.end());
  return run_process({.argv = argv, .folder = folder.path(), .time_limit_s = time_limit_s});
}

QemuCheck judge_boot(const CoreKind& core, const ProcessResult& result, double time_limit_s) {
  const auto on_machine = [&](QemuStatus status, const std::string& what) {
    return QemuCheck{status, fmt::format("the self-test {} on QEMU's {}", what, core.qemu.name)};
  };
  if (result.end == ProcessResult::End::timed_out) {
    return on_machine(QemuStatus::disagrees, fmt::format("did not end within {:g} s", time_limit_s));
  }
  const int status = result.end == ProcessResult::End::exited ? result.code : -1;
  if (status == passed) return on_machine(QemuStatus::agrees, "passed");
  if (status == wrong_output) return on_machine(QemuStatus::disagrees, "gave a wrong output");
  // A fault that leaves no stack for its handler locks the core up, and QEMU then aborts.
  if (status == faulted || result.errors.find("Lockup") != std::string::npos) {
    return on_machine(QemuStatus::disagrees, "faulted");
  }
  return {QemuStatus::unavailable, fmt::format("{} {}\n{}  {}", core.family.qemu, result.describe(),
                                               result.errors, core.family.qemu_remedy())};
}

}  // namespace

QemuCheck run_under_qemu(const Board& board, const std::vector<TextFile>& export_sources,
                         double time_limit_s) try {
  const CoreKind& core = core_kind(board.core);
  if (!is_on_path(core.family.qemu)) {
    return {QemuStatus::unavailable,
            fmt::format("{} is not on PATH. {}", core.family.qemu, core.family.qemu_remedy())};
  }
  std::vector<TextFile> sources = export_sources;
  sources.push_back({"motesmith_main.c", std::string(assets().at("boards/self_test_main.c"))});
  const TemporaryFolder folder;
  const MemoryMap& memory = core.qemu.memory;
  const auto built = FirmwareBuilder(board, folder.path(), memory).build(std::move(sources), true);
  if (const auto* error = std::get_if<std::string>(&built)) return {QemuStatus::disagrees, *error};

  const auto& image = std::get<Image>(built);
  if (image.flash.size() > memory.flash_bytes ||
      ram_in_use_bytes(image) + kStackAllowanceBytes > memory.ram_bytes) {
    return {
        QemuStatus::unavailable,
        fmt::format("QEMU's {} has only {} of flash and {} of RAM. Call model_self_test on the board itself.",
                    core.qemu.name, format_bytes(memory.flash_bytes), format_bytes(memory.ram_bytes))};
  }
  return judge_boot(core, boot_image(core, image, folder, time_limit_s), time_limit_s);
} catch (const InputError& error) {
  return {QemuStatus::unavailable, error.what()};
}

}  // namespace motesmith
