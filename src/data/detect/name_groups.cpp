#include "data/detect/name_groups.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <regex>
#include <set>

#include "base/text.h"
#include "data/split/neighbours.h"
#include "data/text/name_words.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// A field holds one part of each recording's name, or "" where a name lacks it.
using NameField = std::vector<std::string>;

// Returns each recording's first segment, or null if it has no labelled rows.
std::vector<const Segment*> first_segments(const Dataset& data) {
  std::vector<const Segment*> firsts(data.recordings.size());
  for (const Segment& segment : data.segments) {
    if (!firsts[segment.recording]) firsts[segment.recording] = &segment;
  }
  return firsts;
}

std::map<std::string, size_t> tally_of(const NameField& field) {
  std::map<std::string, size_t> counts;
  for (const std::string& value : field) ++counts[value];
  counts.erase("");
  return counts;
}

bool is_usual(size_t count, size_t all) { return 5 * count >= 4 * all; }

size_t commonest_count(const NameField& field) {
  size_t most = 0;
  for (const auto& [value, count] : tally_of(field)) most = std::max(most, count);
  return most;
}

NameField with_own_groups(NameField field, const Dataset& data) {
  for (size_t index = 0; index < field.size(); ++index) {
    if (field[index].empty()) field[index] = data.recordings[index].name;
  }
  return field;
}

std::string person_in(const std::string& name, const std::string& label) {
  if (const size_t end = name.rfind("_nohash_"); end != std::string::npos) {
    const size_t start = name.find_last_of("/_", end - 1) + 1;
    return name.substr(start, end - start);
  }
  const std::vector<std::string> parts = parts_beside_label(name, label);
  auto part = std::ranges::find_if(parts, is_person_word);
  if (part == parts.end()) return "";
  std::string person;
  // The id may take several parts, as in subject_id_7 and user_A12.
  for (++part; part != parts.end() && !is_number_part(person); ++part) {
    if (*part == "id" || *part == "no") continue;
    if (!person.empty()) return person.size() == 1 && is_number_part(*part) ? person + *part : person;
    person = *part;
  }
  return person;
}

// Removes dates, times and settings such as 600rpm, since they do not say who was recorded.
std::string without_times_and_settings(const std::string& name) {
  static const std::regex found(
      R"((19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d([-_ T]?[0-2]\d[-_.:]?[0-5]\d[-_.:]?[0-5]\d)?|\d\d[-.:]\d\d[-.:]\d\d|)"
      R"(\d+_?(rpm|k?hz|hp|kg|kmh|mph|db|cm|mm|bar|pct)(?![a-z])|(rpm|load|speed|level)_?\d+)",
      std::regex::icase);
  return std::regex_replace(name, found, "");
}

// Splits a name at its separators, and drops the label's tokens.
std::vector<std::vector<std::string>> tokens_of(const std::string& name, const std::string& label) {
  std::vector<std::vector<std::string>> tokens;
  const std::string path = fs::path(name).replace_extension().string();
  const std::vector<std::string> kept = parts_beside_label(name, label);
  auto next = kept.begin();
  const char* end_of_last = nullptr;
  for (const std::string_view part : parts_of_name(path)) {
    if (next == kept.end() || *next != plain_id(lower_case(part))) continue;
    if (part.data() != end_of_last) tokens.emplace_back();
    tokens.back().push_back(*next++);
    end_of_last = part.data() + part.size();
  }
  return tokens;
}

std::string shape_of(const std::vector<std::string>& token) {
  std::string shape;
  for (const std::string& part : token) shape += is_number_part(part) ? '0' : 'a';
  return shape;
}

// A token such as s01r02 is split further if most names have it in the same form, which random ids do not.
std::vector<NameField> fields_of(const std::vector<std::vector<std::vector<std::string>>>& names) {
  constexpr size_t kMostTokens = 16;
  std::vector<NameField> fields;
  for (size_t at = 0; at < kMostTokens; ++at) {
    NameField shapes(names.size());
    for (size_t index = 0; index < names.size(); ++index)
      shapes[index] = at < names[index].size() ? shape_of(names[index][at]) : "";
    const auto counts = tally_of(shapes);
    if (counts.empty()) break;
    const auto [shape, count] =
        *std::ranges::max_element(counts, {}, [](auto& entry) { return entry.second; });
    const bool is_regular = is_usual(count, names.size());
    const size_t first = fields.size();
    fields.resize(first + (is_regular ? shape.size() : 1), NameField(names.size()));
    for (size_t index = 0; index < names.size(); ++index) {
      if (shapes[index].empty()) continue;
      const std::vector<std::string>& token = names[index][at];
      if (!is_regular || shapes[index] != shape) {
        fields[first][index] = join(token, "");
        continue;
      }
      for (size_t part = 0; part < token.size(); ++part) fields[first + part][index] = token[part];
    }
  }
  // A field is useless if nearly all names lack it, or have the same value in it.
  std::erase_if(fields, [](const NameField& field) {
    return !is_usual(field.size() - std::ranges::count(field, ""), field.size()) ||
           is_usual(commonest_count(field), field.size());
  });
  return fields;
}

// Returns true for a way of doing something. A model should learn all of those, so they are never groups.
bool is_manner(const std::string& word) {
  static const std::set<std::string> words{
      "slow",    "fast",  "medium",     "normal", "left",  "right", "low",   "mid",   "high",   "up",
      "down",    "near",  "far",        "front",  "back",  "soft",  "hard",  "small", "large",  "indoor",
      "outdoor", "quiet", "loud",       "noisy",  "clean", "light", "heavy", "train", "test",   "training",
      "testing", "val",   "validation", "wrist",  "ankle", "hip",   "waist", "chest", "pocket", "hand",
      "arm",     "leg",   "thigh",      "head",   "ear",   "bag"};
  return words.contains(word);
}

bool could_be_groups(const NameField& field, const Dataset& data, const std::vector<const Segment*>& firsts) {
  const auto counts = tally_of(field);
  std::set<std::pair<int, std::string>> by_label;
  std::set<int> labels;
  for (size_t index = 0; index < field.size(); ++index) {
    if (!firsts[index] || field[index].empty()) continue;
    labels.insert(firsts[index]->label);
    by_label.emplace(firsts[index]->label, field[index]);
  }
  const auto manners =
      std::ranges::count_if(counts, [](const auto& entry) { return is_manner(entry.first); });
  return counts.size() >= 3 && 2 * counts.size() <= data.recordings.size() &&
         2 * commonest_count(field) <= field.size() && by_label.size() >= 2 * labels.size() &&
         2 * manners < std::ssize(counts);
}

// Returns the share of the variance within each label that the field explains, beyond chance.
double explained_share(const NameField& field, const std::vector<const Segment*>& firsts,
                       const std::vector<std::vector<double>>& summaries) {
  const size_t width = std::ranges::max(summaries, {}, &std::vector<double>::size).size();
  const auto unexplained = [&](size_t column, bool by_field) {
    std::map<std::pair<int, std::string>, std::vector<double>> cells;
    for (size_t index = 0; index < field.size(); ++index) {
      if (column < summaries[index].size())
        cells[{firsts[index]->label, by_field ? field[index] : ""}].push_back(summaries[index][column]);
    }
    double squares = 0, freedom = 0;
    for (const auto& [key, values] : cells) {
      double mean = 0;
      for (const double value : values) mean += value / static_cast<double>(values.size());
      for (const double value : values) squares += (value - mean) * (value - mean);
      freedom += static_cast<double>(values.size() - 1);
    }
    return squares / freedom;
  };
  double share = 0;
  for (size_t column = 0; column < width; ++column) {
    const double left = unexplained(column, true) / unexplained(column, false);
    if (std::isfinite(left)) share += (1 - left) / static_cast<double>(width);
  }
  return share;
}

}  // namespace

std::vector<std::string> people_in_names(const Dataset& data) {
  const std::vector<const Segment*> firsts = first_segments(data);
  NameField people(data.recordings.size());
  for (size_t index = 0; index < people.size(); ++index) {
    people[index] =
        person_in(data.recordings[index].name, firsts[index] ? data.labels[firsts[index]->label] : "");
  }
  const size_t distinct = tally_of(people).size(), named = people.size() - std::ranges::count(people, "");
  const bool has_sets = data.example_rows > 0 && data.segments.size() > data.recordings.size();
  const bool joins_any = distinct < named || has_sets;
  return distinct >= 2 && joins_any && 2 * named >= people.size() ? with_own_groups(people, data)
                                                                  : NameField{};
}

std::vector<std::string> shared_parts_of_names(const Dataset& data) {
  const std::vector<const Segment*> firsts = first_segments(data);
  std::vector<std::vector<std::vector<std::string>>> names;
  for (size_t index = 0; index < firsts.size(); ++index)
    names.push_back(tokens_of(without_times_and_settings(data.recordings[index].name),
                              firsts[index] ? data.labels[firsts[index]->label] : ""));
  std::vector<NameField> fields = fields_of(names);
  if (fields.empty()) return {};
  const auto is_numbers = [](const NameField& field) {
    return is_usual(std::ranges::count_if(field,
                                          [](const std::string& value) {
                                            return !value.empty() &&
                                                   value.find_first_not_of("0123456789") == std::string::npos;
                                          }),
                    field.size());
  };
  // A final number is assumed to count the takes, unless the recordings show otherwise.
  const NameField takes = is_numbers(fields.back()) ? fields.back() : NameField{};
  std::erase_if(fields, [&](const NameField& field) { return !could_be_groups(field, data, firsts); });
  std::stable_partition(fields.begin(), fields.end(), std::not_fn(is_numbers));
  if (fields.empty() || fields[0] == takes) return {};
  if (fields.size() == 1) return with_own_groups(fields[0], data);

  constexpr double kClearLead = 0.2;
  std::vector<std::vector<double>> summaries(firsts.size());
  for (size_t index = 0; index < firsts.size(); ++index) {
    if (firsts[index]) summaries[index] = summary_of(data, *firsts[index]);
  }
  size_t best = 0;
  double to_beat = explained_share(fields[0], firsts, summaries) + kClearLead;
  for (size_t index = 1; index < fields.size(); ++index) {
    const double share = explained_share(fields[index], firsts, summaries);
    if (share <= to_beat) continue;
    best = index;
    to_beat = share;
  }
  return with_own_groups(fields[best], data);
}

}  // namespace motesmith
