#include <fmt/core.h>

#include <algorithm>

#include "base/units.h"
#include "compile/executable.h"
#include "compile/memory/lifetimes.h"
#include "display/markup.h"
#include "display/plot.h"
#include "report/graph_drawing.h"
#include "report/sections.h"

namespace motesmith {
namespace {

// A layer has one colour in the graph, the memory plan and the table.
class LayerHues {
 public:
  std::string operator()(const std::string& layer) {
    return fmt::format("hue{}", numbers_.try_emplace(layer, numbers_.size()).first->second % 8);
  }

 private:
  std::map<std::string, size_t> numbers_;
};

std::string memory_plot(const Routine& routine, int workspace_bytes, LayerHues& hues) {
  const auto steps = static_cast<double>(routine.steps.size());
  Plot plot("Memory over time", count_scale("Step of the program", {0, steps}),
            linear_scale("Address in the workspace", {0, 1.08 * std::max(workspace_bytes, 8)}, bytes_tick,
                         workspace_bytes < 2048 ? 1 : 1024));
  for (const auto& [number, block] : live_blocks(routine)) {
    const Buffer& buffer = routine.buffers[number];
    const bool is_input = block.first < 0 || block.first >= std::ssize(routine.steps);
    const std::string layer = is_input ? "input" : routine.steps[block.first].layer;
    const double offset = buffer.offset;
    plot.box("buffer " + (is_input ? "complete" : hues(layer)),
             {std::max<double>(block.first, 0), std::min(block.last + 1.0, steps)},
             {offset, offset + block.bytes},
             fmt::format("{}: {}, {}", layer, to_string(buffer.type), format_bytes(block.bytes)));
  }
  plot.mark_y(workspace_bytes, "workspace, " + format_bytes(workspace_bytes));
  return plot.html() + element("p", "note",
                               "A rectangle is a buffer of the memory plan, for as long as it is needed, in "
                               "the colour of the layer that writes it. An input is grey.");
}

std::string layer_table(const TestResult& test_result, LayerHues& hues) {
  if (test_result.layers.empty()) return "";
  double total = 0, most = 1;
  for (const LayerRow& layer : test_result.layers) {
    total += static_cast<double>(layer.cycles);
    most = std::max(most, static_cast<double>(layer.cycles));
  }
  TextTable rows{{"Layer", "Cycles", "Share", "", "RAM", "Constants"}};
  for (const LayerRow& layer : test_result.layers) {
    const auto cycles = static_cast<double>(layer.cycles);
    rows.push_back({element("i", hues(layer.name), "") + escaped(layer.name),
                    total > 0 ? with_commas(layer.cycles) : "-", total > 0 ? percent(cycles / total) : "-",
                    total > 0 ? bar(0, cycles / most, hues(layer.name)) : "", format_bytes(layer.ram_bytes),
                    layer.constant_bytes > 0 ? format_bytes(layer.constant_bytes) : "-"});
  }
  const std::string timing = test_result.costs.source == "measured"
                                 ? "The board counts the cycles of a whole run, and not of each layer."
                             : test_result.costs.source == "estimated" ? "Estimated."
                             : test_result.costs.includes_state
                                 ? "Emulated, for all the calls from one result to the next."
                                 : "Emulated, for the slowest test window.";
  return titled(
      "Cycles by layer",
      element("p", "note", timing + " Work that several layers need counts for the first of them.") +
          table_of(rows, "numbers"));
}

std::string entry_title(const std::string& name) {
  const std::map<std::string, std::string> purposes{
      {kRunEntry, "from a window to its outputs"},
      {kFollowEntry, "the rules, tracker or filter, after each run"},
      {kFixEntry, "corrects the filter with a measurement"},
      {kPushEntry, "takes each sample or frame"},
      {kHopEntry, "computes the newest rows, several times in a stride"},
      {kStrideEntry, "computes the newest rows, once in a stride"},
      {kResultEntry, "from the stream's state to the outputs"}};
  return purposes.contains(name) ? name + ": " + purposes.at(name) : name;
}

}  // namespace

std::string program_section(const Results& results, const KindHandler& kind, const Deployment& deployment) {
  const Trial& best = results.best.value();
  const Executable executable = compile(deployment.program);
  std::string html = facts_table(results, kind, {"RAM", "Flash", "Latency", "Energy", "Parameters"});
  if (!best.rules.empty())
    html +=
        foldable("Its rules", element("pre", "", escaped(best.rules)), !kind.summary(results).has_long_rules);
  LayerHues hues;
  for (const Entry& entry : deployment.program.entries) {
    if (executable.routine(entry.name).steps.empty() && entry.name != kRunEntry) continue;
    const bool is_run = entry.name == kRunEntry;
    const std::string graph = draw_graph(entry.graph, std::ref(hues));
    std::string costs = memory_plot(executable.routine(entry.name), executable.workspace_bytes, hues);
    if (is_run && results.test_result) costs += layer_table(*results.test_result, hues);
    html += foldable(entry_title(entry.name),
                     element("div", "entry", element("div", "drawing", graph) + element("div", "", costs)),
                     is_run);
  }
  TextTable settings;
  for (const auto& [name, value] : best.params) settings.push_back({name, to_string(value)});
  for (const auto& [name, value] : best.tuned) settings.push_back({name, fmt::format("{:.4g}", value)});
  return html + foldable("Its settings", table_of(escaped(settings), "facts"));
}

}  // namespace motesmith
