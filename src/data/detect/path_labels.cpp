#include "data/detect/path_labels.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

std::string up_to_dot(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.substr(0, name.find('.'));
}

std::string without_number(const std::string& name) {
  const size_t last = name.find_last_not_of("0123456789");
  if (last == std::string::npos || last + 1 == name.size()) return name;
  return name.substr(0, name.find_last_not_of("_- ", last) + 1);
}

size_t distinct(const std::vector<std::string>& words) { return std::set(words.begin(), words.end()).size(); }

PathLabels label_by_name(const std::vector<fs::path>& paths) {
  std::vector<std::string> names, stems;
  bool all_numbered = true;
  for (const fs::path& path : paths) {
    names.push_back(up_to_dot(path));
    stems.push_back(without_number(names.back()));
    all_numbered &= stems.back() != names.back() && names.back() == path.stem();
  }
  // walk_1, walk_2 and run_1 are takes of two labels, but class_1 and class_2 are labels themselves.
  if (!all_numbered || distinct(stems) < 2 || distinct(stems) == distinct(names)) return {names};
  return {
      stems,
      fmt::format(
          "the number in a name such as {} was not read as part of the label; set data.files to include it",
          names[0])};
}

PathLabels label_by_folder(const std::vector<fs::path>& paths) {
  PathLabels result{.are_folders = true};
  std::vector<std::string> names;
  for (const fs::path& path : paths) {
    result.labels.push_back(path.parent_path().filename().string());
    names.push_back(without_number(up_to_dot(path)));
  }
  const auto is_numbered = [](const std::string& word) { return without_number(word) != word; };
  if (distinct(names) > 1 && distinct(names) * 2 <= names.size() &&
      std::ranges::all_of(result.labels, is_numbered)) {
    result.assumption = fmt::format(
        "folders such as {} were read as labels; if the files' names are the labels, set data.files = "
        "\"{{group}}/{{label}}.csv\"",
        in_quotes(result.labels[0]));
  }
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

PathLabels label_folders_of_sensors(const std::vector<fs::path>& paths, Kind kind) {
  const auto is_word = [](const fs::path& path) {
    return path.stem().string().find_first_of("0123456789") == std::string::npos;
  };
  PathLabels by_name = label_by_name(paths);
  const bool are_words = std::ranges::all_of(paths, is_word) && distinct(by_name.labels) > 1;
  if (!are_words) return label_by_path(paths, kind);
  if (paths.front().parent_path() != paths.back().parent_path())
    by_name.assumption = fmt::format(
        "folders such as {} were read as labels; if those above them are, say so with {{label}} in "
        "data.files",
        in_quotes(by_name.labels[0]));
  return by_name;
}

PathLabels label_by_path(const std::vector<fs::path>& paths, Kind kind) {
  // Only an anomaly task can have a single label, so only there can a folder or word that all paths share be
  // the label.
  const auto all = [&](const auto& word_of) {
    return kind == Kind::anomaly && std::ranges::count(paths, kNormalLabel, word_of) == std::ssize(paths);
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
