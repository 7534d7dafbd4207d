#include <fmt/core.h>

#include "api/answer.h"
#include "base/units.h"
#include "compile/emit/export_formats.h"
#include "display/text_table.h"
#include "search/strategy.h"
#include "target/board.h"
#include "target/tools.h"

namespace motesmith::api {

std::string version() { return MOTESMITH_VERSION; }

std::vector<std::string> boards_known() {
  std::vector<std::string> names;
  std::ranges::transform(builtin_boards(), std::back_inserter(names), &Board::name);
  return names;
}

std::vector<std::string> strategies_known() { return strategy_names(); }

std::vector<std::string> formats_known() { return export_format_names(); }

Answer boards() {
  Json list = Json::array();
  TextTable table{{"Board", "Chip", "Core", "Clock", "RAM", "Flash", "Power"}};
  for (const Board& board : builtin_boards()) {
    list.push_back({{"name", board.name},
                    {"chip", board.chip},
                    {"core", board.core},
                    {"clock_hz", board.clock_hz},
                    {"ram_bytes", board.ram_bytes},
                    {"flash_bytes", board.flash_bytes},
                    {"power_mw", board.power_mw},
                    {"power_source", board.power_source}});
    table.push_back({board.name, board.chip, board.core,
                     fmt::format("{:g} MHz", static_cast<double>(board.clock_hz) / 1e6),
                     format_bytes(board.ram_bytes), format_bytes(board.flash_bytes),
                     fmt::format("{:g} mW", board.power_mw)});
  }
  return answer({{"boards", list}}, aligned(table));
}

Answer doctor() {
  Json list = Json::array();
  TextTable table;
  bool ok = true;
  for (const ToolStatus& tool : check_tools()) {
    ok = ok && (tool.ok || tool.optional);
    list.push_back({{"name", tool.name},
                    {"ok", tool.ok},
                    {"optional", tool.optional},
                    {"detail", tool.detail},
                    {"remedy", tool.remedy}});
    table.push_back({tool.ok ? "ok" : tool.optional ? "optional" : "FAILED", tool.name, tool.detail});
    if (!tool.ok) table.push_back({"", "", tool.remedy});
  }
  Answer result = answer({{"ok", ok}, {"tools", list}}, aligned(table));
  result.ok = ok;
  return result;
}

}  // namespace motesmith::api
