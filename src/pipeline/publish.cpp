#include "pipeline/publish.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/units.h"

namespace motesmith {
namespace {

SecondOpinion ask_qemu(const Program& program, ExportOptions options, const std::string& board) try {
  options.name = "model";
  return run_under_qemu(load_board(board), export_c(program, options));
} catch (const InputError& error) {
  // A study outlives the board file that it was searched with.
  return {Opinion::unavailable, error.what()};
}

}  // namespace

Published publish(const Program& program, const ExportOptions& options, const std::string& board,
                  const fs::path& folder, const std::vector<TextFile>& companions) {
  Published published{{}, ask_qemu(program, options, board)};
  if (published.qemu.opinion == Opinion::disagrees) throw std::runtime_error(published.qemu.detail);
  std::vector<TextFile> files = export_c(program, options);
  files.insert(files.end(), companions.begin(), companions.end());
  write_export(folder, options.name, files);
  std::ranges::transform(files, std::back_inserter(published.files), &TextFile::name);
  return published;
}

std::string cost_note(const Costs& costs, const std::string& board_name) {
  return fmt::format("On {} at -O2 ({}): {} bytes of RAM with the stack, {} of flash, {} cycles, {}.",
                     board_name, costs.source, costs.ram_bytes, costs.flash_bytes, costs.cycles,
                     format_seconds(costs.latency_s));
}

}  // namespace motesmith
