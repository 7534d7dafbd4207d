#include "energy/row_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/input_limits.h"
#include "base/text.h"

namespace motesmith {
namespace {

using Line = nlohmann::ordered_json;
// Lines are read into an unordered object, since an ordered one takes quadratic time over many keys.
using ReadLine = nlohmann::json;

constexpr const char *kDataFormat = "motesmith-energy-data", *kSeeFormat = "docs/energy.md has the format.";
constexpr size_t kMostNodes = 4096, kMostAxes = 8, kMostLineBytes = 4 << 20;
constexpr double kMostValues = 2e9, kMostWork = 1e12, kMostRepeats = 1e6, kMostRepeatedWork = 1e15;

// Calls `field` with the key and the member of each optional field.
template <class Resource, class Field>
void each_optional_field(Resource& node, const Field& field) {
  field("kernel", node.kernel);
  field("stride", node.stride);
  field("dilation", node.dilation);
  field("padded", node.padded);
  field("activation", node.activation);
  field("bias", node.bias);
  field("batch_norm", node.batch_norm);
  field("in_floats", node.in_floats);
  field("constant_bytes", node.constant_bytes);
  field("strip", node.strip);
  field("repeats", node.repeats);
}

// A strict view of one object.
class Fields {
 public:
  Fields(const ReadLine& object, std::string place) : object_(object), place_(std::move(place)) {
    if (!object.is_object()) throw InputError(place_, "not a JSON object", kSeeFormat);
  }

  // Leaves `value` as it is if the key is absent or null.
  template <class T>
  bool read(const std::string& key, T& value) {
    known_.push_back(key);
    if (!object_.contains(key) || object_[key].is_null()) return false;
    require(suits(object_[key], value), key, "has the wrong type, or is out of range");
    object_[key].get_to(value);
    return true;
  }

  template <class T>
  void need(const std::string& key, T& value) {
    require(read(key, value), key, "is missing");
  }

  void require(bool holds, const std::string& key, const char* complaint) const {
    if (!holds) throw InputError(place_, fmt::format("\"{}\" {}", key, complaint), kSeeFormat);
  }

  void refuse_others() const {
    for (const auto& item : object_.items()) {
      if (std::ranges::count(known_, item.key()) == 0)
        throw InputError(place_, fmt::format("unknown key \"{}\"", item.key()), suggest(item.key(), known_));
    }
  }

 private:
  static bool is_count(const ReadLine& given, double most) {
    return given.is_number() && given >= 0 && given <= most && std::trunc(given.get<double>()) == given;
  }
  static bool suits(const ReadLine& given, const bool& /*type*/) { return given.is_boolean(); }
  static bool suits(const ReadLine& given, const std::string& /*type*/) { return given.is_string(); }
  static bool suits(const ReadLine& given, const int& /*type*/) { return is_count(given, kMostValues); }
  static bool suits(const ReadLine& given, const int64_t& /*type*/) { return is_count(given, kMostWork); }
  static bool suits(const ReadLine& given, const double& /*type*/) {
    return given.is_number() && given >= 0 && given <= kMostWork;
  }
  static bool suits(const ReadLine& given, const ReadLine& /*type*/) { return given.is_array(); }
  static bool suits(const ReadLine& given, const std::vector<int>& /*type*/) {
    return given.is_array() &&
           std::ranges::all_of(given, [](const ReadLine& item) { return is_count(item, kMostValues); });
  }
  static bool suits(const ReadLine& given, const std::array<int, 2>& /*type*/) {
    return suits(given, std::vector<int>()) && given.size() == 2 && given[0] > 0 && given[1] > 0;
  }

  const ReadLine& object_;
  std::string place_;
  std::vector<std::string> known_;
};

ReadLine parsed_line(std::string_view line, const std::string& place) try {
  if (line.size() > kMostLineBytes) throw InputError(place, "the line is over 4 MiB", kSeeFormat);
  check_nesting(json_nesting(line), place, kSeeFormat);
  return ReadLine::parse(line);
} catch (const ReadLine::exception&) {
  throw InputError(place, "this line is not one whole JSON object",
                   "Put each object on a line of its own, in UTF-8. " + std::string(kSeeFormat));
}

double values_in(const Shape& shape) {
  double values = 1;
  for (const int size : shape) values *= size;
  return values;
}

ResourceNode parse_node(const ReadLine& object, int index, const std::string& place) {
  Fields fields(object, fmt::format("{}: node {}", place, index));
  ResourceNode node;
  fields.need("op", node.op);
  if (!fields.read("from", node.from) && index > 0) node.from = {index - 1};
  fields.require(std::ranges::all_of(node.from, [&](int earlier) { return earlier < index; }), "from",
                 "names a node that is not an earlier one");
  for (const auto& [key, shape] : {std::pair("input", &node.input), std::pair("output", &node.output)}) {
    fields.need(key, *shape);
    fields.require(!shape->empty() && shape->size() <= kMostAxes && values_in(*shape) >= 1 &&
                       values_in(*shape) <= kMostValues,
                   key, "is not a shape of 1 to 2 billion values");
  }
  if (!fields.read("work", node.work)) {
    fields.require(!multiplies(node), "work", "is missing");
    node.work = std::llround(std::max(values_in(node.input), values_in(node.output)));
  }
  each_optional_field(node, [&](const char* key, auto& value) { fields.read(key, value); });
  fields.require(node.repeats >= 1 && node.repeats <= kMostRepeats, "repeats", "is not from 1 to a million");
  // The limit keeps a graph's total within an integer.
  fields.require(static_cast<double>(node.work) * node.repeats <= kMostRepeatedWork, "work",
                 "is over 1e15 with its repeats");
  fields.refuse_others();
  return node;
}

Line node_object(const ResourceNode& node) {
  Line object{{"op", node.op},
              {"from", node.from},
              {"input", node.input},
              {"output", node.output},
              {"work", node.work}};
  each_optional_field(node, [&](const char* key, const auto& value) { object[key] = value; });
  const ResourceNode usual;
  each_optional_field(usual, [&](const char* key, const auto& value) {
    if (object[key] == Line(value)) object.erase(key);
  });
  return object;
}

std::string as_line(const Line& object) {
  return object.dump(-1, ' ', false, Line::error_handler_t::replace) + "\n";
}

}  // namespace

std::string header_line(const Testbed& testbed) {
  return as_line({{"format", kDataFormat},
                  {"version", kEnergyDataVersion},
                  {"board", testbed.board},
                  {"runtime", testbed.runtime}});
}

std::string row_line(const EnergyRow& row) {
  Line object{{"source", row.is_measured ? "measured" : "emulated"}, {"energy_uj", row.energy_uj}};
  if (row.is_measured) object.update(Line{{"margin_uj", row.margin_uj}, {"idle_mw", row.idle_mw}});
  object.update(Line{{"cycles", row.cycles}, {"origin", row.origin}, {"draw", row.draw}});
  for (const ResourceNode& node : row.graph) object["nodes"].push_back(node_object(node));
  return as_line(object);
}

Testbed parse_header_line(std::string_view line, const std::string& place) {
  const ReadLine object = parsed_line(line, place);
  if (!object.contains("format") || object["format"] != kDataFormat)
    throw InputError(place, "this is not the first line of an energy data set", kSeeFormat);
  Fields fields(object, place);
  int version = 0;
  fields.need("version", version);
  if (version > kEnergyDataVersion)
    throw InputError(
        place,
        fmt::format("the data has version {}, and this release reads up to {}", version, kEnergyDataVersion),
        "Open it with a newer Motesmith.");
  Testbed testbed;
  fields.need("board", testbed.board);
  fields.need("runtime", testbed.runtime);
  return testbed;
}

EnergyRow parse_row_line(std::string_view line, const std::string& place) {
  const ReadLine object = parsed_line(line, place);
  Fields fields(object, place);
  fields.require(!object.contains("format"), "format",
                 "starts a second data set, which needs a file of its own");
  EnergyRow row;
  std::string source;
  fields.need("source", source);
  row.is_measured = source == "measured";
  fields.require(row.is_measured || source == "emulated", "source",
                 R"(is neither "measured" nor "emulated")");
  fields.need("energy_uj", row.energy_uj);
  fields.require(row.energy_uj >= 1e-9, "energy_uj", "is not above 0");
  fields.read("margin_uj", row.margin_uj);
  fields.read("idle_mw", row.idle_mw);
  fields.read("cycles", row.cycles);
  fields.read("origin", row.origin);
  fields.read("draw", row.draw);
  ReadLine nodes;
  fields.need("nodes", nodes);
  fields.refuse_others();
  fields.require(nodes.size() <= kMostNodes, "nodes", "has more than 4,096");
  for (const ReadLine& node : nodes)
    row.graph.push_back(parse_node(node, static_cast<int>(row.graph.size()), place));
  fields.require(std::ranges::count(row.graph, "input", &ResourceNode::op) < std::ssize(row.graph), "nodes",
                 "has no step");
  return row;
}

bool is_whole_line(std::string_view line) { return ReadLine::accept(line); }

}  // namespace motesmith
