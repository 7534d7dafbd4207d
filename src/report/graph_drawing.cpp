#include "report/graph_drawing.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "base/text.h"
#include "display/markup.h"
#include "graph/layer_names.h"
#include "graph/op.h"

namespace motesmith {
namespace {

constexpr int kDrawingWidth = 356, kBoxLeft = 44, kBoxWidth = 268, kBoxHeight = 36, kBoxPitch = 48;
constexpr size_t kBoxLetters = 38;

// Neighbouring nodes of one layer.
struct GraphBox {
  std::string layer;
  std::vector<Value> nodes;
  std::set<int> sources, readers;
};

std::vector<GraphBox> boxes_of(const Graph& graph) {
  std::vector<Value> nodes = schedule(graph);
  const auto layers = layers_of(nodes);
  std::erase_if(nodes, [](const Value& node) { return node->data != nullptr; });
  std::vector<GraphBox> boxes;
  std::map<Value, int> box_of;
  for (const Value& node : nodes) {
    const Node* last = boxes.empty() ? nullptr : boxes.back().nodes.back().get();
    const bool continues =
        last && !last->inputs.empty() && !node->inputs.empty() && boxes.back().layer == layers.at(node.get());
    if (!continues) boxes.push_back({layers.at(node.get())});
    const int box = box_of[node] = static_cast<int>(boxes.size()) - 1;
    boxes.back().nodes.push_back(node);
    for (const Value& input : node->inputs) {
      if (!box_of.contains(input) || box_of.at(input) == box) continue;
      boxes.back().sources.insert(box_of.at(input));
      boxes[box_of.at(input)].readers.insert(box);
    }
  }
  return boxes;
}

// It cuts only at a whole character.
std::string shortened(const std::string& text, size_t letters) {
  if (text.size() <= letters) return text;
  size_t end = letters - 1;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
  return text.substr(0, end) + "…";
}

std::string box_svg(const GraphBox& box, int row, const std::string& style, bool is_output) {
  std::vector<std::string> ops, steps;
  for (const Value& node : box.nodes) {
    if (std::ranges::count(ops, node->op->name) == 0) ops.emplace_back(node->op->name);
    steps.push_back(fmt::format("{} : {}", node->op->name, to_string(node->type)));
  }
  const Node& last = *box.nodes.back();
  const std::string shape = to_string(last.type), &name = box.layer;
  const std::string summary = (is_output ? "output of " : "") +
                              (steps.size() > ops.size() ? fmt::format("{} steps: ", steps.size()) : "") +
                              join(ops);
  return fmt::format(
      R"svg(<g class="node {}" transform="translate({} {})"><title>{}</title><rect width="{}" height="{}" rx="5"/>)svg"
      R"(<text class="layer" x="9" y="15">{}</text><text class="shape" x="{}" y="15">{}</text><text x="9" y="29">{}</text></g>)"
      "\n",
      style, kBoxLeft, row * kBoxPitch + 1, escaped(name + "\n" + join(steps, "\n")), kBoxWidth, kBoxHeight,
      escaped(shortened(name, kBoxLetters - 4 - std::min<size_t>(shape.size(), 24))), kBoxWidth - 9, shape,
      escaped(shortened(summary, kBoxLetters + 4)));
}

// Arrows that share a lane: on the left those from one box, and on the right those to one.
using Bundles = std::map<int, std::vector<std::pair<int, int>>>;

std::string bundles_svg(const Bundles& by_box, int side) {
  struct Routed {
    int first = INT_MAX, last = 0, lane = 0;
    std::vector<std::pair<int, int>> arrows;
  };
  std::vector<Routed> bundles;
  for (const auto& [box, arrows] : by_box) {
    Routed& bundle = bundles.emplace_back(Routed{.arrows = arrows});
    for (const auto& [from, to] : arrows) {
      bundle.first = std::min(bundle.first, from);
      bundle.last = std::max(bundle.last, to);
    }
  }
  // Short ones go inside, so that few cross.
  std::ranges::stable_sort(bundles, {}, [](const Routed& bundle) { return bundle.last - bundle.first; });
  int lanes = 1;
  for (auto bundle = bundles.begin(); bundle != bundles.end(); ++bundle) {
    const auto is_in_the_way = [&](const Routed& other) {
      return other.lane == bundle->lane && other.first < bundle->last && bundle->first < other.last;
    };
    while (std::any_of(bundles.begin(), bundle, is_in_the_way)) ++bundle->lane;
    lanes = std::max(lanes, bundle->lane + 1);
  }
  std::string svg;
  const int edge = side < 0 ? kBoxLeft : kBoxLeft + kBoxWidth;
  for (const Routed& bundle : bundles) {
    const double x = edge + side * (16 + bundle.lane * std::min(9.0, 27.0 / lanes));
    for (const auto& [from, to] : bundle.arrows)
      svg += fmt::format(R"(<path class="edge" d="M{0} {1}H{2:.1f}V{3}H{0}m{4} -3l{5} 3l{4} 3"/>)", edge,
                         from * kBoxPitch + 26, x, to * kBoxPitch + 12, 5 * side, -5 * side);
  }
  return svg;
}

}  // namespace

std::string draw_graph(const Graph& graph, const std::function<std::string(const std::string&)>& style_of) {
  const std::vector<GraphBox> boxes = boxes_of(graph);
  std::string svg;
  Bundles spreading, builder;
  for (int row = 0; row < std::ssize(boxes); ++row) {
    const GraphBox& box = boxes[row];
    const bool is_output = std::ranges::find_first_of(box.nodes, graph.outputs) != box.nodes.end();
    svg += box_svg(box, row, box.sources.empty() ? "start" : style_of(box.layer), is_output);
    for (const int source : box.sources) {
      if (source + 1 == row) {
        svg += fmt::format(R"(<path class="edge" d="M{} {}V{}m-3 -5l3 5l3 -5"/>)", kDrawingWidth / 2,
                           source * kBoxPitch + kBoxHeight + 1, row * kBoxPitch);
      } else {
        (boxes[source].readers.size() > 1 ? spreading[source] : builder[row]).emplace_back(source, row);
      }
    }
  }
  return fmt::format(
      R"(<svg class="graph" viewBox="0 0 {} {}" role="group" aria-label="The program's graph">{}{}{}</svg>)"
      "\n",
      kDrawingWidth, std::max<int64_t>(std::ssize(boxes), 1) * kBoxPitch - 10, svg,
      bundles_svg(spreading, -1), bundles_svg(builder, 1));
}

}  // namespace motesmith
