#include "target/runner/firmware.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/hash.h"
#include "base/units.h"

namespace motesmith {
namespace {

constexpr uint32_t kRunnerStackBytes = 1024, kUsualRunnerStaticBytes = 512;
constexpr uint32_t kGapBytes = 16, kSmallInboxBytes = 256, kLeastStackBytes = 64;
// A copy of the window is kept only if that leaves more stack than any export takes.
constexpr uint32_t kAmpleStackBytes = 4096;

int64_t rounded_up(int64_t bytes, int64_t step) { return (bytes + step - 1) / step * step; }

// The runner takes the top of RAM, so that the model's stack overflows away from it.
Image link_runner(const Board& board, const RunnerSettings& settings, const MemoryMap& whole,
                  const fs::path& scratch_parent, uint32_t static_bytes = kUsualRunnerStaticBytes) {
  const auto ram_bytes = static_cast<uint32_t>(rounded_up(static_bytes + kRunnerStackBytes, 8));
  if (ram_bytes >= whole.ram_bytes) {
    throw InputError(board.name,
                     fmt::format("the runner's firmware alone needs {} of RAM", format_bytes(ram_bytes)),
                     "Check ram in the board file.");
  }
  const TemporaryFolder folder(scratch_parent);
  for (const TextFile& file : runner_sources(board, settings)) folder.write(file.name, file.text);
  folder.write("runner.ld", linker_script_for({whole.flash_origin, 0,
                                               whole.ram_origin + whole.ram_bytes - ram_bytes, ram_bytes}) +
                                "SECTIONS { .plan : ALIGN(4) { motesmith_plan = .; LONG(0) } > FLASH }\n");
  Board with_headers = board;  // A user's support file lies elsewhere, and may include the runner's headers.
  with_headers.compiler_flags.emplace_back("-I.");
  if (const BuildError error =
          Toolchain(with_headers)
              .link(folder.path(), {"startup.c", "calls.c", "line.c", "commands.c", "support.c"}, "runner.ld",
                    "runner.elf")) {
    throw InputError(board.name, "cannot build the runner's firmware:\n" + *error,
                     "Correct the board file, or the C file that its runner.support names.");
  }
  Image image = read_image(folder.path() / "runner.elf");
  if (image.static_bytes > static_bytes)
    return link_runner(board, settings, whole, scratch_parent, image.static_bytes);
  const uint32_t plan_offset = image.addresses.at("motesmith_plan") - whole.flash_origin;
  ensure(plan_offset + sizeof(uint32_t) == image.flash.size(), "the plan ends the runner's image");
  image.flash.resize(plan_offset);
  return image;
}

// The model starts on a whole KiB, so that it lies in the flash's cache lines as it does in the emulator.
MemoryMap left_by(const Image& runner, const MemoryMap& whole) {
  const auto taken = static_cast<uint32_t>(rounded_up(std::ssize(runner.flash) + sizeof(RunnerPlan), 1024));
  return {whole.flash_origin + taken, whole.flash_bytes - std::min(taken, whole.flash_bytes),
          whole.ram_origin, runner.statics_origin - whole.ram_origin};
}

MemoryMap memory_of(const Board& board, const RunnerSettings& settings) {
  const int64_t ram_bytes = std::min(settings.ram_bytes.value_or(board.ram_bytes), board.ram_bytes);
  return {settings.flash_origin, static_cast<uint32_t>(board.flash_bytes), settings.ram_origin,
          static_cast<uint32_t>(ram_bytes / 8 * 8)};
}

std::string beyond_runner(int64_t needed, const char* memory, int64_t left) {
  return fmt::format("needs {} of {}, and the board has {} beside the runner's firmware",
                     format_bytes(needed), memory, format_bytes(std::max<int64_t>(left, 0)));
}

}  // namespace

std::vector<TextFile> runner_sources(const Board& board, const RunnerSettings& settings) {
  const FlashTiming& timing = board.flash_timing;
  std::vector<TextFile> sources{
      {"startup.c", startup_code_for(board)},
      {"support.c", settings.support_code},
      {"settings.h", fmt::format("#define MOTESMITH_CLOCK_HZ {}u\n#define MOTESMITH_BAUD {}u\n"
                                 "#define MOTESMITH_WAIT_STATES {}\n#define MOTESMITH_PREFETCH {:d}\n"
                                 "#define MOTESMITH_CODE_CACHE {:d}\n#define MOTESMITH_DATA_CACHE {:d}\n",
                                 board.clock_hz, settings.baud, timing.wait_states, timing.prefetch,
                                 timing.code_cache.lines > 0, timing.data_cache.lines > 0)}};
  for (const char* path :
       {"runner/support.h", "runner/registers.h", "runner/runner.h", "runner/calls.c", "runner/line.c",
        "runner/commands.c", "stm32/stm32.h", "stm32/f4.c", "stm32/l4.c"}) {
    sources.push_back({fs::path(path).filename(), board_asset(path)});
  }
  return sources;
}

RunnerFirmware::RunnerFirmware(const Board& board, const RunnerSettings& settings,
                               const fs::path& scratch_parent)
    : whole_(memory_of(board, settings)),
      runner_(link_runner(board, settings, whole_, scratch_parent)),
      left_(left_by(runner_, whole_)),
      builder_(board, scratch_parent, left_) {}

std::variant<Image, std::string> RunnerFirmware::build_model(std::vector<TextFile> sources, bool self_test) {
  sources.push_back({"motesmith_attachment.c", board_asset("runner/attachment.c")});
  return builder_.build(std::move(sources), self_test);
}

std::variant<Flashable, std::string> RunnerFirmware::join_with(const Image& model,
                                                               const Workload& workload) const {
  ensure(model.flash_origin == left_.flash_origin, "the model is linked to follow the runner");
  if (model.flash.size() > left_.flash_bytes) {
    const int64_t harness_bytes = std::ssize(model.flash) - model.model_flash_bytes;
    return beyond_runner(model.model_flash_bytes, "flash", left_.flash_bytes - harness_bytes);
  }
  Manifest manifest = model.manifest;
  if (workload.stream.empty()) manifest.state_bytes = 0;
  const auto padded = [](uint32_t bytes) { return static_cast<uint32_t>(rounded_up(bytes, 8)); };
  const uint32_t statics = padded(model.static_bytes);
  const uint32_t workspace = padded(manifest.workspace_bytes) + kGapBytes,
                 state = padded(manifest.state_bytes) + kGapBytes;
  const int64_t buffers = int64_t{statics} + kGapBytes + workspace + state;
  uint32_t inbox =
      padded(std::max({kSmallInboxBytes, workload.stream.empty() ? 0 : manifest.sample_bytes * workload.block,
                       manifest.fix_bytes}));
  if (buffers + inbox + kLeastStackBytes > left_.ram_bytes) {
    return beyond_runner(buffers + kLeastStackBytes, "RAM", int64_t{left_.ram_bytes} - inbox);
  }
  if (buffers + manifest.window_bytes + kAmpleStackBytes <= left_.ram_bytes) {
    inbox = std::max(inbox, padded(manifest.window_bytes));
  }

  RunnerPlan plan{.manifest = manifest,
                  .start = model.start,
                  .output_form = model.addresses.at("motesmith_output_form"),
                  .flash = left_.flash_origin,
                  .flash_end = left_.flash_origin + static_cast<uint32_t>(model.flash.size()),
                  .ram = left_.ram_origin,
                  .stack = left_.ram_origin + statics,
                  .ram_end = left_.ram_origin + left_.ram_bytes};
  plan.inbox = plan.ram_end - inbox;
  plan.state = plan.inbox - state;
  plan.workspace = plan.state - workspace;
  plan.stack_top = plan.workspace - kGapBytes;
  plan.id = static_cast<uint32_t>(
      hash_bytes(model.flash, hash_bytes(runner_.flash, hash_bytes(std::as_bytes(std::span(&plan, 1))))));

  Bytes flash = runner_.flash;
  std::ranges::copy(std::as_bytes(std::span(&plan, 1)), std::back_inserter(flash));
  flash.resize(left_.flash_origin - whole_.flash_origin);
  flash.insert(flash.end(), model.flash.begin(), model.flash.end());
  return Flashable{plan, std::move(flash)};
}

}  // namespace motesmith
