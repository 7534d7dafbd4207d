#include "deploy/publish.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/units.h"
#include "compile/emit/export_formats.h"

namespace motesmith {
namespace {

QemuCheck ask_qemu(const Program& program, ExportOptions options, const std::string& board) try {
  options.name = "model";
  return run_under_qemu(load_board(board), export_c(program, options));
} catch (const InputError& error) {
  // A study outlives the board file that it was searched with.
  return {QemuStatus::unavailable, std::string("the self-test was not run; ") + error.what()};
}

}  // namespace

Published publish(const Program& program, const ExportOptions& options, const std::string& board,
                  const fs::path& folder, const std::vector<TextFile>& companions) {
  Published published{{}, ask_qemu(program, options, board)};
  if (published.qemu.status == QemuStatus::disagrees) throw std::runtime_error(published.qemu.detail);
  std::vector<TextFile> files = laid_out(export_c(program, options), compile(program), options);
  files.insert(files.end(), companions.begin(), companions.end());
  WrittenExport written = write_export(folder, options.name, std::move(files));
  published.files = std::move(written.files);
  published.warnings = std::move(written.warnings);
  const auto readme =
      std::ranges::find_if(published.files, [](const std::string& name) { return name.ends_with(".md"); });
  published.start = readme != published.files.end() ? *readme : published.files.at(0);
  return published;
}

void add_costs(ExportOptions& options, const Costs& costs, const std::string& board_name) {
  const char* ram_parts = costs.includes_state ? "with the stack and the streaming state" : "with the stack";
  const bool has_stride = costs.includes_state && !costs.lacks_stride();
  options.notes.push_back(fmt::format("On {} at -O2 ({}): {} bytes of RAM {}, {} of flash.", board_name,
                                      costs.source, costs.ram_bytes, ram_parts, costs.flash_bytes));
  options.notes.push_back(fmt::format(
      "The slowest call takes {} cycles, {}{}.", costs.cycles, format_seconds(costs.latency_s),
      has_stride ? fmt::format("; all calls between two results take {}", costs.stride_cycles) : ""));
  options.block = costs.includes_state ? costs.block : 0;
  const std::string energy_source = costs.energy_method == kByMeter ? "measured"
                                    : costs.energy_method == kByEstimator
                                        ? "estimated by the board's estimator"
                                        : "estimated from the cycles and the board's power";
  std::vector<std::string>& lines = options.cost_lines;
  lines = {fmt::format("Board    {}, at -O2", board_name),
           fmt::format("RAM      {} bytes with the stack, {}", costs.ram_bytes, costs.source)};
  if (costs.includes_state) {
    lines.push_back(fmt::format("State    {} bytes of that RAM, for streaming", costs.state_bytes));
  } else if (costs.state_bytes > 0) {
    lines.push_back(fmt::format("State    {} bytes more for streaming, which these costs leave out{}",
                                costs.state_bytes, costs.has_room_to_stream ? "" : " and this board lacks"));
  }
  lines.push_back(fmt::format("Flash    {} bytes, {}", costs.flash_bytes,
                              costs.source == "estimated" ? "estimated" : "in the linked image"));
  lines.push_back(fmt::format("Latency  {} ({} cycles), {}", format_seconds(costs.latency_s), costs.cycles,
                              costs.source));
  if (has_stride) {
    lines.push_back(fmt::format("Stride   {} cycles from one result to the next, {}, {}", costs.stride_cycles,
                                feeding_text(costs), costs.source));
  }
  if (costs.cpu_load > 0)
    lines.push_back(fmt::format("Load     {:.3g}% of the core, {}", 100 * costs.cpu_load, costs.source));
  lines.push_back(fmt::format("Energy   {}, {}, {}", format_microjoules(costs.energy_uj), energy_source,
                              energy_span_text(costs)));
}

std::string feeding_text(const Costs& costs) {
  if (!costs.includes_state) return "in one call of model_run";
  return costs.block == 1 ? "pushing one sample at a time"
                          : fmt::format("pushing {} samples at a time", costs.block);
}

std::string energy_span_text(const Costs& costs) {
  return costs.lacks_stride() ? "for the slowest call" : "for each result";
}

}  // namespace motesmith
