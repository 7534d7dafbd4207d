#include "data/detect/path_labels.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "data/text/name_words.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

std::string up_to_dot(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.substr(0, name.find('.'));
}

std::string without_number(const std::string& name) {
  // A file manager numbers a copy as in "walk (2)".
  const size_t end = name.size() - (fnmatch("*([0-9]*)", name.c_str(), 0) == 0 ? 1 : 0);
  const size_t last = name.substr(0, end).find_last_not_of("0123456789");
  if (last == std::string::npos || last + 1 == end) return name;
  return name.substr(0, name.find_last_not_of("_- (", last) + 1);
}

size_t distinct(const std::vector<std::string>& words) { return std::set(words.begin(), words.end()).size(); }

PathLabels label_by_name(const std::vector<fs::path>& paths) {
  std::vector<std::string> names, stems;
  std::set<std::string> numbered;
  bool are_plain = true;
  for (const fs::path& path : paths) {
    names.push_back(up_to_dot(path));
    stems.push_back(without_number(names.back()));
    if (stems.back() != names.back()) numbered.insert(stems.back());
    are_plain &= names.back() == path.stem();
  }
  // The first take may lack its number.
  const bool all_numbered = are_plain && numbered.size() == distinct(stems);
  // walk_1, walk_2 and run_1 are takes of two labels, but class_1 and class_2 are labels themselves.
  if (!all_numbered || distinct(stems) < 2 || distinct(stems) == distinct(names)) return {names};
  return {
      stems,
      fmt::format(
          "the number in a name such as {} was not read as part of the label; set data.files to include it",
          *std::ranges::mismatch(names, stems).in1)};
}

bool names_a_source(const std::string& name) {
  static const std::set<std::string> label_words{"class", "label", "gesture", "activity", "category",
                                                 "digit", "fault", "state",   "level"};
  const std::vector<std::string> parts = plain_parts(name);
  if (std::ranges::any_of(parts, [](const std::string& part) { return label_words.contains(part); }))
    return false;
  return std::ranges::any_of(parts, [](const std::string& part) {
    return is_number_part(part) || is_person_word(part) || is_source_word(part);
  });
}

// Returns the pattern of all but the last parts of a path.
std::string folders_above(const fs::path& path, int last_parts) {
  std::string above;
  for (auto depth = std::distance(path.begin(), path.end()); depth > last_parts; --depth) above += "*/";
  return above;
}

// In walk/alice/1.csv and alice/walk/1.csv, nothing shows which folder is the label. An outer folder such as
// subject3 is none, and neither is one that has a single inner folder, or only inner ones of its own.
std::string folder_choices(const std::vector<fs::path>& paths) {
  std::map<std::string, std::set<std::string>> outers_of;
  std::set<std::string> outers;
  for (const fs::path& path : paths) {
    const std::string outer = path.parent_path().parent_path().filename().string();
    outers_of[path.parent_path().filename().string()].insert(outer);
    outers.insert(outer);
  }
  size_t pairs = 0;
  for (const auto& [inner, own] : outers_of) pairs += own.size();
  const bool are_crossed = pairs > outers.size() && pairs > outers_of.size();
  const bool are_inner_sources =
      std::ranges::all_of(outers_of, [](const auto& inner) { return names_a_source(inner.first); });
  if (outers.size() < 2 || outers.contains("") || std::ranges::all_of(outers, names_a_source) ||
      !(are_crossed || are_inner_sources))
    return "";
  return fmt::format(
      "If {0} is the label, set data.files = \"{2}{{label}}/{{group}}/*{3}\". If {1} is, set data.files = "
      "\"{2}{{group}}/{{label}}/*{3}\".",
      in_quotes(paths[0].parent_path().parent_path().filename().string()),
      in_quotes(paths[0].parent_path().filename().string()), folders_above(paths[0], 3),
      paths[0].extension().string());
}

// In p1/walk.csv and 0hp/ball.npy, the folders differ only in a number, and the same names recur in each.
std::string name_choices(const std::vector<fs::path>& paths) {
  std::vector<std::string> names;
  std::set<std::vector<std::string>> folder_words;
  for (const fs::path& path : paths) {
    const std::string folder = path.parent_path().filename().string();
    std::vector<std::string> words = plain_parts(folder);
    if (std::erase_if(words, is_number_part) == 0 || words.empty() || !names_a_source(folder)) return "";
    folder_words.insert(words);
    names.push_back(without_number(up_to_dot(path)));
  }
  if (folder_words.size() > 1 || distinct(names) < 2 || distinct(names) * 2 > names.size()) return "";
  // A take's number may follow the label, after a dot or another separator.
  const std::string stem = paths[0].stem().string(), label = without_number(up_to_dot(paths[0]));
  const bool is_take_numbered =
      stem.size() > label.size() && std::isdigit(static_cast<unsigned char>(stem[label.size()])) == 0;
  return fmt::format(
      "If {0} is the label, set data.files = \"{2}{{label}}/*{3}\". If {1} is, set data.files = "
      "\"{2}{{group}}/{{label}}{4}{3}\".",
      in_quotes(paths[0].parent_path().filename().string()), in_quotes(is_take_numbered ? label : stem),
      folders_above(paths[0], 2), paths[0].extension().string(),
      is_take_numbered ? stem.substr(label.size(), 1) + "*" : "");
}

PathLabels label_by_folder(const std::vector<fs::path>& paths) {
  PathLabels result{.are_folders = true, .choices = folder_choices(paths)};
  if (result.choices.empty()) result.choices = name_choices(paths);
  for (const fs::path& path : paths) result.labels.push_back(path.parent_path().filename().string());
  return result;
}

}  // namespace

fs::path folder_as_file(const fs::path& folder) {
  // Phone apps append the date and time to the name that the user gave.
  std::string name = folder.filename().string();
  for (size_t at = 1; at < name.size(); ++at) {
    if (fnmatch("[-_ ][12][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]*", &name[at], 0) == 0) name.resize(at);
  }
  return folder.parent_path() / (name + ".csv");
}

PathLabels label_folders_of_sensors(const std::vector<fs::path>& paths, TargetType target_type) {
  const auto is_word = [](const fs::path& path) {
    return path.stem().string().find_first_of("0123456789") == std::string::npos;
  };
  PathLabels by_name = label_by_name(paths);
  const bool are_words = std::ranges::all_of(paths, is_word) && distinct(by_name.labels) > 1;
  if (!are_words) return label_by_path(paths, target_type);
  if (paths.front().parent_path() != paths.back().parent_path())
    by_name.assumption = fmt::format(
        "folders such as {} were read as labels; if those above them are, say so with {{label}} in "
        "data.files",
        in_quotes(by_name.labels[0]));
  return by_name;
}

PathLabels label_by_path(const std::vector<fs::path>& paths, TargetType target_type) {
  // Only an anomaly task can have a single label, so only there can a folder or word that all paths share be
  // the label.
  const auto all = [&](const auto& word_of) {
    return target_type == TargetType::anomalies &&
           std::ranges::count(paths, kNormalLabel, word_of) == std::ssize(paths);
  };
  if (all([](const fs::path& path) { return path.parent_path().filename().string(); }) ||
      all([](const fs::path& path) { return without_number(up_to_dot(path)); })) {
    return {std::vector<std::string>(paths.size(), kNormalLabel)};
  }
  std::set<fs::path> folders;
  for (const fs::path& path : paths) folders.insert(path.parent_path().filename());
  folders.erase("");
  return folders.size() > 1 ? label_by_folder(paths) : label_by_name(paths);
}

}  // namespace motesmith
