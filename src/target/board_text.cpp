#include "target/board_text.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/assets.h"
#include "base/hash.h"
#include "base/text.h"

namespace motesmith {
namespace {

void add_lines_of(const toml::node& node, std::set<size_t>& lines) {
  const toml::source_region& source = node.source();
  const toml::table* table = node.as_table();
  // The parser's end position for a table with a header is unreliable, so its keys are used to find its
  // lines.
  const size_t last = table && !table->is_inline() ? source.begin.line : source.end.line;
  for (size_t line = source.begin.line; line <= last; ++line) lines.insert(line);
  if (!table) return;
  for (const auto& [key, child] : *table) add_lines_of(child, lines);
}

// Removes [runner] and [meter]. Blank lines and comments belong to the line after them, and a comment also
// belongs to a line directly above it.
std::string without_runner_and_meter(std::string_view text, const toml::table& root) {
  std::set<size_t> wiring;
  for (const char* key : {"runner", "meter"}) {
    if (const toml::node* node = root.get(key)) add_lines_of(*node, wiring);
  }
  std::string kept, undecided;
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    const size_t first = line.find_first_not_of(" \t\r\n");
    const bool is_blank = first == std::string_view::npos, is_comment = !is_blank && line[first] == '#';
    if (is_comment && wiring.contains(number - 1)) wiring.insert(number);
    undecided += line;
    if (wiring.contains(number)) {
      undecided.clear();
    } else if (!is_blank && !is_comment) {
      kept += std::exchange(undecided, "");
    }
  }
  return kept + undecided;
}

// The user's own nodes stay where they are, and so keep their lines for messages.
void fill_in_from(toml::table& base, toml::table& own, bool is_top_level) {
  for (auto&& [key, value] : base) {
    toml::node* given = own.get(key.str());
    if (!given) {
      own.insert(key, std::move(value));
    } else if (is_top_level && given->is_table() && value.is_table()) {
      fill_in_from(*value.as_table(), *given->as_table(), false);
    }
  }
}

// A core's power is roughly in proportion to its clock.
void scale_power_to(std::optional<double> clock_mhz, toml::table& base) {
  const double base_mhz = base["clock_mhz"].value<double>().value();
  if (!clock_mhz || *clock_mhz == base_mhz) return;
  toml::table& power = *base["power"].as_table();
  power.insert_or_assign("milliwatts", power["milliwatts"].value<double>().value() * *clock_mhz / base_mhz);
  power.insert_or_assign("source",
                         "scaled by the clock, from " + power["source"].value<std::string>().value());
}

}  // namespace

std::vector<std::string> builtin_board_names() {
  std::vector<std::string> names;
  for (const auto& [path, text] : assets()) {
    if (path.starts_with("boards/") && path.ends_with(".toml")) names.push_back(fs::path(path).stem());
  }
  return names;
}

TextFile builtin_board_file(const std::string& name) {
  const std::string path = "boards/" + name + ".toml";
  return {path, std::string(assets().at(path))};
}

BoardText read_board_text(std::string_view text, const fs::path& path) {
  BoardText own{parse_toml(text, path)};
  const std::string identity = without_runner_and_meter(text, own.root);
  const auto base_name = TomlTable(own.root, "", keys_of(own.root)).one_of("base", builtin_board_names());
  if (base_name) {
    const TextFile file = builtin_board_file(*base_name);
    BoardText base = read_board_text(file.text, file.name);
    // The base's source is dropped, since it does not apply to the file's own figure.
    if (own.root["power"]["milliwatts"]) {
      base.root.erase("power");
    } else {
      scale_power_to(own.root["clock_mhz"].value<double>(), base.root);
    }
    fill_in_from(base.root, own.root, true);
    own.hash = base.hash;
  }
  own.hash = hash_text(identity, own.hash);
  return own;
}

}  // namespace motesmith
