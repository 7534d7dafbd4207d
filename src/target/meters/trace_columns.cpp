#include "target/meters/trace_columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "data/detect/columns.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// Returns 0.001 for "m", and 0 for a word that is not a unit's prefix.
double prefix_scale(const std::string& word) {
  static const std::map<std::string, double> prefixes{{"", 1},         {"m", 1e-3}, {"milli", 1e-3},
                                                      {"u", 1e-6},     {"µ", 1e-6}, {"μ", 1e-6},
                                                      {"micro", 1e-6}, {"n", 1e-9}, {"nano", 1e-9}};
  return prefixes.contains(word) ? prefixes.at(word) : 0;
}

// Returns 0.001 for "mA" and 'a', and 0 for a word that is not such a unit.
double electrical_scale(std::string_view unit, char base) {
  const std::string word = lower_case(unit);
  for (const std::string_view name : {"a", "amp", "amps", "ampere", "amperes", "v", "volt", "volts"}) {
    if (name[0] == base && word.ends_with(name))
      return prefix_scale(word.substr(0, word.size() - name.size()));
  }
  return 0;
}

// Returns the letter of the unit in which the current is recorded.
char recorded_base(const TraceFormat& format) { return format.shunt_ohms ? 'v' : 'a'; }
const char* recorded_units(const TraceFormat& format) {
  return format.shunt_ohms ? "V, mV or uV" : "A, mA, uA or nA";
}

struct TraceHeading {
  std::string text;
  std::vector<std::string> words;  // They are in lower case, without the unit.
  std::string unit;

  // "Main Current (mA)" and "main_current_ma" parse alike.
  explicit TraceHeading(const std::string& heading) : text(heading) {
    std::string word;
    for (const char letter : lower_case(heading) + ' ') {
      if (std::string_view(" \n_-/.:()[]").find(letter) == std::string_view::npos) {
        word += letter;
      } else if (!word.empty()) {
        words.push_back(std::exchange(word, {}));
      }
    }
    if (words.size() < 2) return;
    const std::string& last = words.back();
    // The A of a scope's "Channel A" is not a unit.
    if (last == "a" && (words[words.size() - 2] == "channel" || words[words.size() - 2] == "ch")) return;
    if (seconds_in(last) == 0 && electrical_scale(last, 'a') == 0 && electrical_scale(last, 'v') == 0) return;
    unit = last;
    words.pop_back();
    // Tools that convert names to snake case turn "Current (mA)" into current_m_a.
    if (words.size() > 1 && prefix_scale(words.back()) > 0) {
      unit.insert(0, words.back());
      words.pop_back();
    }
  }

  bool has_any(std::initializer_list<std::string_view> wanted) const {
    return std::find_first_of(words.begin(), words.end(), wanted.begin(), wanted.end()) != words.end();
  }
  // A Joulescope's column is named like JS220-001234.i. Its software writes SI units without naming them.
  bool is_joulescope() const { return words.size() > 1 && (words[0] == "js110" || words[0] == "js220"); }

  bool is_current() const { return electrical_scale(unit, 'a') > 0 || has_any({"current", "i", "amps"}); }
  bool is_marker() const { return has_any({"marker", "trigger", "gpio", "gpi", "gpi0", "gpi1", "in0"}); }
  bool is_voltage() const {
    return !is_marker() &&
           (has_any({"voltage", "volts", "v", "vdd", "vcc"}) || (is_joulescope() && unit == "v"));
  }
};

class TraceHeader {
 public:
  TraceHeader(const Table& table, const TraceFormat& format) : place_(table.header_place()), format_(format) {
    for (int column = 0; column < table.width(); ++column) {
      names_.push_back(table.header().empty() ? std::to_string(column + 1) : table.header()[column]);
      headings_.emplace_back(names_.back());
      if (column >= std::ssize(table.units())) continue;
      const std::string unit = TraceHeading("in " + table.units()[column]).unit;
      if (!unit.empty()) headings_.back().unit = unit;
    }
  }

  std::optional<TraceColumn> time() const {
    if (format_.rate_hz) return std::nullopt;
    const std::optional<int> index =
        format_.time_column.empty() ? find_time_column(names_) : named(format_.time_column, "time_column");
    if (!index) fail_to_find("time", "time_column", ", or give " + trace_setting(format_, "rate_hz"));
    if (!format_.time_unit.empty()) return TraceColumn{*index, seconds_in(lower_case(format_.time_unit))};
    const std::string& unit = headings_[*index].unit;
    const double scale = unit.empty() ? parse_column_name(names_[*index]).unit_s : seconds_in(unit);
    const bool is_in_si = std::ranges::any_of(headings_, &TraceHeading::is_joulescope);
    return TraceColumn{*index, scale == 0 && is_in_si ? 1 : scale};
  }

  TraceColumn current() const {
    const std::optional<int> index =
        chosen(format_.current_column, "current_column", &TraceHeading::is_current);
    if (!index) fail_to_find("current", "current_column");
    const TraceHeading& heading = headings_[*index];
    std::string unit = format_.current_unit.empty() ? heading.unit : format_.current_unit;
    if (unit.empty() && heading.is_joulescope()) unit = "A";
    const double scale = electrical_scale(unit, recorded_base(format_));
    if (scale > 0) return {*index, scale / format_.shunt_ohms.value_or(1)};
    if (electrical_scale(unit, 'v') > 0) {
      throw InputError(
          place_, in_quotes(heading.text) + " is a voltage",
          "If it is across a resistor in the supply, give " + trace_setting(format_, "shunt_ohms") + ".");
    }
    throw InputError(
        place_,
        fmt::format("{} does not say whether it is in {}", in_quotes(heading.text), recorded_units(format_)),
        "Give " + trace_setting(format_, "current_unit") + ".");
  }

  std::optional<TraceColumn> voltage() const {
    if (format_.volts) return std::nullopt;
    // A shunt's voltage may be named like the supply's.
    const std::optional<int> index =
        chosen(format_.voltage_column, "voltage_column", &TraceHeading::is_voltage);
    if (!index || *index == current().index) {
      fail_to_find("supply voltage", "voltage_column", ", or give " + trace_setting(format_, "volts"));
    }
    const double scale = electrical_scale(headings_[*index].unit, 'v');
    return TraceColumn{*index, scale > 0 ? scale : 1};
  }

  // Returns the marker's column, and its digit within that column.
  std::pair<int, std::optional<int>> marker() const {
    std::string name = lower_case(format_.marker_column);
    if (name.empty()) {
      if (const auto index = chosen("", "marker_column", &TraceHeading::is_marker))
        return {*index, std::nullopt};
      if (!lookup("d0") && !lookup("d0-d7")) fail_to_find("marker", "marker_column");
    }
    if (name.empty() || name == "d0-d7") name = "d0";
    const std::optional<int> packed = lookup("d0-d7");
    const bool is_input = name.size() == 2 && name[0] == 'd' && name[1] >= '0' && name[1] <= '7';
    if (is_input && packed && !lookup(name)) return {*packed, name[1] - '0'};
    return {named(name, "marker_column"), std::nullopt};
  }

 private:
  std::optional<int> lookup(const std::string& name) const {
    const TraceHeading wanted(name);
    for (int column = 0; column < std::ssize(headings_); ++column) {
      const TraceHeading& heading = headings_[column];
      if (heading.words == wanted.words && (wanted.unit.empty() || wanted.unit == heading.unit))
        return column;
    }
    for (int column = 0; column < std::ssize(headings_); ++column) {
      if (name == std::to_string(column + 1)) return column;
    }
    return std::nullopt;
  }

  int named(const std::string& name, const std::string& key) const {
    if (const std::optional<int> index = lookup(name)) return *index;
    throw InputError(place_,
                     fmt::format("{} is {}, but no column is", trace_setting(format_, key), in_quotes(name)),
                     suggest(name, names_));
  }

  std::optional<int> chosen(const std::string& name, const std::string& key,
                            bool (TraceHeading::*suits)() const) const {
    if (!name.empty()) return named(name, key);
    std::optional<int> found;
    for (int column = 0; column < std::ssize(headings_); ++column) {
      if (!(headings_[column].*suits)()) continue;
      if (found) {
        throw InputError(
            place_,
            fmt::format("{} and {} both look right", in_quotes(names_[*found]), in_quotes(names_[column])),
            "Choose one with " + trace_setting(format_, key) + ".");
      }
      found = column;
    }
    return found;
  }

  [[noreturn]] void fail_to_find(std::string_view what, const std::string& key,
                                 const std::string& otherwise = "") const {
    std::vector<std::string> quoted(names_.size());
    std::ranges::transform(names_, quoted.begin(), in_quotes);
    throw InputError(place_, fmt::format("no column for the {} among {}", what, first_few(quoted)),
                     fmt::format("Name it with {}{}.", trace_setting(format_, key), otherwise));
  }

  std::string place_;
  const TraceFormat& format_;
  std::vector<std::string> names_;
  std::vector<TraceHeading> headings_;
};

}  // namespace

std::string trace_setting(const TraceFormat& format, std::string key) {
  if (!format.set_by_flags) return "meter." + key;
  std::ranges::replace(key, '_', '-');
  return "--" + key;
}

void check_trace_format(const TraceFormat& format,
                        const std::function<std::string(const std::string&)>& place_of_key) {
  const auto require = [&](bool holds, const char* key, const std::string& cause, const std::string& remedy) {
    if (!holds) throw InputError(place_of_key(key), cause, remedy);
  };
  for (const auto& number : {std::pair("volts", format.volts), std::pair("rate_hz", format.rate_hz),
                             std::pair("shunt_ohms", format.shunt_ohms)}) {
    const double value = number.second.value_or(1);
    require(std::isfinite(value) && value > 0, number.first, "not a positive number", "Give one.");
  }
  require(format.time_unit.empty() || seconds_in(lower_case(format.time_unit)) > 0, "time_unit",
          "unknown unit " + in_quotes(format.time_unit), fmt::format("Use {}.", kTraceTimeUnits));
  require(format.current_unit.empty() || electrical_scale(format.current_unit, recorded_base(format)) > 0,
          "current_unit", "unknown unit " + in_quotes(format.current_unit),
          fmt::format("Use {}. A voltage goes with {}.", recorded_units(format),
                      trace_setting(format, "shunt_ohms")));
  require(!format.volts || format.voltage_column.empty(), "voltage_column",
          "given together with " + trace_setting(format, "volts"), "Leave one out.");
  require(!format.rate_hz || format.time_column.empty(), "time_column",
          "given together with " + trace_setting(format, "rate_hz"), "Leave one out.");
}

TraceColumns find_trace_columns(const Table& table, const TraceFormat& format) {
  const TraceHeader header(table, format);
  const TraceColumn current = header.current();
  const auto [marker, digit] = header.marker();
  return {header.time(), header.voltage(), current, marker, digit};
}

}  // namespace motesmith
