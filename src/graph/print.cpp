#include "graph/print.h"

#include <fmt/ranges.h>

#include "base/hash.h"
#include "graph/op.h"

namespace motesmith {
namespace {

std::string describe(const Node& node) {
  std::string text;
  for (const auto& [key, value] : node.attributes) {
    text += fmt::format(" {}={}", key, std::visit([](const auto& v) { return fmt::format("{}", v); }, value));
  }
  text += " : " + to_string(node.type);
  const auto& [scales, zero_point] = node.type.quantization;
  if (scales.size() == 1) text += fmt::format(" scale={} zero={}", scales[0], zero_point);
  if (scales.size() > 1) text += " scales=" + hash_digits(hash_bytes(to_bytes(scales)));
  if (node.data) text += " data=" + hash_digits(hash_bytes(node.data->bytes));
  return node.name.empty() ? text : text + "  # " + node.name;
}

std::string print(const Graph& graph, const std::string& indent) {
  std::map<Value, std::string> numbers;
  const auto list = [&](const std::vector<Value>& values) {
    std::string text;
    for (const Value& value : values) text += (text.empty() ? "" : ", ") + numbers.at(value);
    return text;
  };
  std::string text;
  for (const Value& node : schedule(graph)) {
    const std::string& number = numbers.emplace(node, fmt::format("%{}", numbers.size())).first->second;
    text +=
        fmt::format("{}{} = {}({}){}\n", indent, number, node->op->name, list(node->inputs), describe(*node));
    if (node->body) text += print(*node->body, indent + "  ");
  }
  return text + fmt::format("{}return {}\n", indent, list(graph.outputs));
}

}  // namespace

std::string to_string(const Graph& graph) { return print(graph, ""); }

std::string to_string(const Program& program) {
  std::string text = program.stride > 0 ? fmt::format("stride {}\n", program.stride) : "";
  for (const Entry& entry : program.entries) {
    text +=
        entry.name + (entry.then.empty() ? "" : ", then " + entry.then) + ":\n" + print(entry.graph, "  ");
  }
  return text;
}

uint64_t fingerprint(const Graph& graph) { return hash_text(to_string(graph)); }

}  // namespace motesmith
