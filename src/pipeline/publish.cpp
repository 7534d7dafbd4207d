#include "pipeline/publish.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/units.h"
#include "compile/export_formats.h"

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
  std::vector<TextFile> files = laid_out(export_c(program, options), compile(program), options);
  files.insert(files.end(), companions.begin(), companions.end());
  published.files = write_export(folder, options.name, std::move(files));
  const auto readme =
      std::ranges::find_if(published.files, [](const std::string& name) { return name.ends_with(".md"); });
  published.start = readme != published.files.end() ? *readme : published.files.at(0);
  return published;
}

void add_costs(ExportOptions& options, const Costs& costs, const std::string& board_name) {
  options.notes.push_back(fmt::format(
      "On {} at -O2 ({}): {} bytes of RAM with the stack, {} of flash, {} cycles, {}.", board_name,
      costs.source, costs.ram_bytes, costs.flash_bytes, costs.cycles, format_seconds(costs.latency_s)));
  const std::string energy_source = costs.energy_method == kByMeter ? "measured"
                                    : costs.energy_method == kByEstimator
                                        ? "estimated by the board's estimator"
                                        : "estimated from the cycles and the board's power";
  options.cost_lines = {
      fmt::format("Board    {}, at -O2", board_name),
      fmt::format("RAM      {} bytes with the stack, {}", costs.ram_bytes, costs.source),
      fmt::format("Flash    {} bytes, {}", costs.flash_bytes,
                  costs.source == "estimated" ? "estimated" : "in the linked image"),
      fmt::format("Latency  {} ({} cycles), {}", format_seconds(costs.latency_s), costs.cycles, costs.source),
      fmt::format("Energy   {}, {}", format_microjoules(costs.energy_uj), energy_source)};
  if (costs.state_bytes == 0) return;
  options.cost_lines.insert(
      options.cost_lines.begin() + 2,
      fmt::format("State    {} bytes more for streaming{}", costs.state_bytes,
                  costs.has_room_to_stream ? "" : ", which this board lacks, so pass whole windows"));
}

}  // namespace motesmith
