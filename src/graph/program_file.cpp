#include "graph/program_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/input_limits.h"
#include "graph/op.h"
#include "graph/verify.h"

namespace motesmith {
namespace {

using nlohmann::json;

constexpr size_t kMostProgramBytes = 256 << 20, kMostStoredNodes = 200'000;
// The length of a chain is limited because some passes recurse along it.
constexpr int kLongestStoredChain = 20'000;
constexpr const char* kRestoreRemedy = "Restore the file from a backup, or search again into a new folder.";

json save_graph(const Graph& graph) {
  std::map<Value, size_t> numbers;
  const auto list = [&](const std::vector<Value>& values) {
    json result = json::array();
    for (const Value& value : values) result.push_back(numbers.at(value));
    return result;
  };
  json nodes = json::array();
  for (const Value& node : schedule(graph)) {
    json saved{{"op", node->op->name},
               {"name", node->name},
               {"inputs", list(node->inputs)},
               {"attributes", json::object()},
               {"element", name_of(node->type.element)},
               {"shape", node->type.shape},
               {"scales", node->type.quantization.scales},
               {"zero_point", node->type.quantization.zero_point}};
    for (const auto& [key, value] : node->attributes) {
      saved["attributes"][key] = std::visit([](const auto& held) { return json(held); }, value);
    }
    if (node->data) saved["data"] = json::binary(from_bytes<uint8_t>(node->data->bytes));
    if (node->body) saved["body"] = save_graph(*node->body);
    numbers[node] = nodes.size();
    nodes.push_back(std::move(saved));
  }
  return {{"nodes", std::move(nodes)},
          {"inputs", list(graph.inputs)},
          {"outputs", list(graph.outputs)},
          {"effects", list(graph.effects)}};
}

// The JSON library would convert any number to an int, whether it fits or not.
int load_integer(const json& saved) {
  if (!saved.is_number_integer() || std::abs(saved.get<double>() + 0.5) > INT32_MAX + 0.5)
    throw GraphError("a number is not whole, or is too large");
  return saved.get<int>();
}

std::vector<int> load_integers(const json& saved) {
  std::vector<int> integers(saved.size());
  std::ranges::transform(saved.get_ref<const json::array_t&>(), integers.begin(), load_integer);
  return integers;
}

TensorType load_type(const json& saved) {
  for (const Element element :
       {Element::f32, Element::i32, Element::i16, Element::i8, Element::u8, Element::u16, Element::f64}) {
    if (saved.at("element") == name_of(element)) {
      return {element,
              load_integers(saved.at("shape")),
              {saved.at("scales"), load_integer(saved.at("zero_point"))}};
    }
  }
  throw GraphError("unknown element type");
}

Attribute load_attribute(const json& saved) {
  if (saved.is_array()) return load_integers(saved);
  if (saved.is_string()) return saved.get<std::string>();
  if (saved.is_number_float()) return saved.get<float>();
  return load_integer(saved);
}

void check_graph_size(const json& nodes) {
  if (nodes.size() > kMostStoredNodes) throw GraphError("a graph has more than 200,000 nodes");
  std::vector<int> chains;
  for (const json& item : nodes) {
    int chain = 1;
    for (const int input : load_integers(item.at("inputs"))) chain = std::max(chain, chains.at(input) + 1);
    if (chain > kLongestStoredChain) throw GraphError("a graph has a chain of more than 20,000 nodes");
    chains.push_back(chain);
  }
}

Graph load_graph(const json& saved, OpFinder find_op) {
  check_graph_size(saved.at("nodes"));
  std::vector<Value> nodes;
  const auto list = [&](const json& numbers) {
    std::vector<Value> values;
    for (const int number : load_integers(numbers)) values.push_back(nodes.at(number));
    return values;
  };
  for (const json& item : saved.at("nodes")) {
    const std::string op = item.at("op");
    Node node{.op = find_op(op), .inputs = list(item.at("inputs")), .type = load_type(item)};
    if (!node.op) throw GraphError("unknown op " + op);
    node.name = item.at("name");
    node.require(is_sound(node.type.shape), "its shape is empty or too large");
    for (const auto& [key, value] : item.at("attributes").items())
      node.attributes[key] = load_attribute(value);
    if (item.contains("data")) {
      node.data = std::make_shared<Tensor>(Tensor{node.type, to_bytes(item["data"].get_binary())});
    }
    if (item.contains("body")) node.body = std::make_shared<Graph>(load_graph(item["body"], find_op));
    nodes.push_back(make(node));
    node.require(nodes.back()->type == node.type, "its stored type is wrong");
  }
  return {list(saved.at("inputs")), list(saved.at("outputs")), list(saved.at("effects"))};
}

// In version 3, the last three effects of `push` stored the sample, moved the ring's position, and returned
// unless a counter showed that a result was due. The counter fell back by the stride after each result.
void upgrade_from_version_3(json& saved) {
  constexpr size_t kRingEffects = 3;
  saved["stride"] = 0;
  for (json& entry : saved.at("entries")) {
    json &graph = entry.at("graph"), &nodes = graph.at("nodes");
    std::vector<int> effects = load_integers(graph.at("effects"));
    if (effects.size() < kRingEffects || nodes.at(effects.back()).at("op") != "return_unless") continue;
    const auto input_of = [&](const json& node, int index) -> const json& {
      return nodes.at(load_integer(node.at("inputs").at(index)));
    };
    const json& counter = input_of(input_of(nodes.at(effects.back()), 0), 1).at("attributes");
    saved["stride"] = int64_t{load_integer(counter.at("limit"))} - load_integer(counter.at("restart"));
    effects.resize(effects.size() - kRingEffects);
    // Nodes are stored in the order that they run, after the one input.
    const size_t kept = effects.empty() ? 1 : std::clamp<size_t>(effects.back() + size_t{1}, 1, nodes.size());
    nodes.erase(nodes.begin() + static_cast<ptrdiff_t>(kept), nodes.end());
    graph["effects"] = effects;
    graph["outputs"] = json::array();
    entry["then"] = "";
  }
}

}  // namespace

Bytes save_program(const Program& program) {
  json entries = json::array();
  for (const Entry& entry : program.entries) {
    entries.push_back({{"name", entry.name}, {"then", entry.then}, {"graph", save_graph(entry.graph)}});
  }
  return to_bytes(json::to_cbor(
      {{"version", kProgramVersion}, {"stride", program.stride}, {"entries", std::move(entries)}}));
}

Program load_program(std::span<const std::byte> bytes, OpFinder find_op, const std::string& place) {
  if (bytes.size() > kMostProgramBytes)
    throw InputError(place, "the stored program is over 256 MiB", kRestoreRemedy);
  check_nesting(cbor_nesting({reinterpret_cast<const char*>(bytes.data()), bytes.size()}), place,
                kRestoreRemedy);
  try {
    json saved = json::from_cbor(from_bytes<uint8_t>(bytes));
    if (saved.at("version") > kProgramVersion) {
      throw InputError(place, "the program was written by a newer Motesmith", "Upgrade to open it.");
    }
    if (saved.at("version") < kOldestProgramVersion) {
      throw InputError(place, "the program was written before the first release of Motesmith",
                       "Search again into a new folder.");
    }
    if (saved.at("version") == kOldestProgramVersion) upgrade_from_version_3(saved);
    Program program{.stride = load_integer(saved.at("stride"))};
    for (const json& entry : saved.at("entries")) {
      program.entries.push_back({entry.at("name"), load_graph(entry.at("graph"), find_op), entry.at("then")});
    }
    verify(program);
    return program;
  } catch (const InputError&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError(place, std::string("the stored program is damaged: ") + error.what(), kRestoreRemedy);
  }
}

}  // namespace motesmith
