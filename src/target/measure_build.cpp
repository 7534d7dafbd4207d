#include "target/measure_build.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/units.h"

namespace motesmith {
namespace {

constexpr int64_t kDefaultCycleLimit = 1'000'000'000;

int64_t own_static_bytes(const Image& image) {
  return image.static_bytes - ((image.static_window_bytes + 3) & ~3U);
}

// Returns the reason if the image is over a limit or too large for the board.
std::optional<std::string> excess(const Image& image, const Workload& workload, const Board& board) {
  const struct {
    const char *memory, *bound;
    int64_t used;
    std::optional<int64_t> allowed;
  } limits[] = {
      {"RAM", "the limit is", own_static_bytes(image) + image.manifest.workspace_bytes,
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

Workload checked_against(const Image& image, Workload workload) {
  for (const Bytes& window : workload.windows) {
    ensure(window.size() == image.manifest.window_bytes, "a window is as long as the model's input");
  }
  if (!workload.stream.empty()) {
    ensure(image.manifest.sample_bytes > 0, "only a model with model_push is given a stream");
    ensure(workload.stream.size() % image.manifest.sample_bytes == 0, "a stream holds whole samples");
    ensure(workload.block == 1 || image.manifest.push_block != 0,
           "only a model with a stride is given blocks");
  }
  for (const TimedFix& fix : workload.fixes)
    ensure(fix.values.size() == image.manifest.fix_bytes, "a fix is as long as the model takes");
  workload.blanks.clear();
  if (workload.cycle_limit == 0) workload.cycle_limit = kDefaultCycleLimit;
  return workload;
}

}  // namespace

int64_t window_cycle_limit(const Workload& workload) {
  return workload.stream_calls_run ? workload.cycle_limit
                                   : std::max(workload.cycle_limit, kDefaultCycleLimit);
}

int64_t fixed_ram_bytes(const Image& image, const Workload& workload) {
  return own_static_bytes(image) + image.manifest.workspace_bytes +
         (workload.stream.empty() ? 0 : image.manifest.state_bytes);
}

Measurement measure_build(std::variant<Image, std::string> built, const Workload& workload,
                          const Board& board, const RunImage& run) {
  if (const auto* error = std::get_if<std::string>(&built)) return {Outcome::compile_error, *error};
  auto& image = std::get<Image>(built);
  for (const auto& [name, values] : workload.blanks) image.fill_in(name, values);

  const auto reason = excess(image, workload, board);
  Measurement measurement =
      reason ? Measurement{Outcome::too_large, *reason} : run(image, checked_against(image, workload));
  measurement.flash_bytes = image.model_flash_bytes;
  measurement.static_bytes = own_static_bytes(image);
  measurement.workspace_bytes = image.manifest.workspace_bytes;
  measurement.state_bytes = image.manifest.state_bytes;
  return measurement;
}

}  // namespace motesmith
