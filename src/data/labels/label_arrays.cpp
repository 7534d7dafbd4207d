#include "data/labels/label_arrays.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "data/detect/offsets.h"
#include "data/formats/matrix_series.h"
#include "data/formats/npy_array.h"
#include "data/formats/table.h"
#include "data/split/split_names.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

std::vector<std::string> words_of_name(const fs::path& file) {
  std::vector<std::string> words(1);
  for (const char letter : lower_case(file.stem().string())) {
    if (letter == '_' || letter == '-' || letter == '.') {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  // The role may be joined to the split's name, as in trainX and ytest.
  if (const std::string word = words[0]; words.size() == 1 && word.size() > 1 && !parse_split_name(word)) {
    if (parse_split_name(word.substr(1))) return {word.substr(0, 1), word.substr(1)};
    if (parse_split_name(word.substr(0, word.size() - 1)))
      return {word.substr(0, word.size() - 1), word.substr(word.size() - 1)};
  }
  return words;
}

// Removes one of `roles` from the file's name. Returns nothing if the name has none.
std::optional<fs::path> without_role(const fs::path& file, const std::set<std::string>& roles) {
  std::vector<std::string> words = words_of_name(file);
  if (words.size() == 2 && words[0] == "arr") words = {"arr" + words[1]};
  const size_t found = std::erase_if(words, [&](const std::string& word) { return roles.contains(word); });
  if (found != 1 || extension_of(file) != ".npy") return std::nullopt;
  return file.parent_path() / join(words, "_");
}

std::string label_from(const std::vector<double>& values, const std::string& place) {
  if (values.size() == 1 && values[0] == std::floor(values[0])) return fmt::format("{}", values[0]);
  if (std::ranges::count(values, 1) == 1 && std::ranges::count(values, 0) + 1 == std::ssize(values)) {
    return std::to_string(std::ranges::find(values, 1) - values.begin());
  }
  throw InputError(place, "the label is neither a whole number nor a one-hot row",
                   "To predict numbers, set kind = \"regress\".");
}

// Reads a table with lines such as "1 WALKING".
std::map<std::string, std::string> read_label_names(const fs::path& path) {
  std::map<std::string, std::string> names;
  const std::string text = path.empty() ? "" : read_text(path);
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = trimmed(take_line(rest));
    if (const size_t gap = line.find_first_of(" \t,"); gap != std::string::npos)
      names[plain_id(line.substr(0, gap))] = checked_name(trimmed(line.substr(gap + 1)), path.string());
  }
  return names;
}

NpyArray array_for_examples(const fs::path& path, const Series& series, NpyArray::Holding holding) {
  NpyArray array(path, holding);
  const int examples = series.row_count() / series.example_rows;
  if (array.shape()[0] == examples && array.shape().size() <= 2 &&
      (!array.holds_text() || array.size() == static_cast<size_t>(examples)))
    return array;
  throw InputError(
      array.place(),
      fmt::format("{}, but {} has {}", array.described(), series.place, counted(examples, "example")),
      "It needs a label, or a row of targets, for each. Check data.label_file.");
}

std::string word_in(const NpyArray& array, int example) {
  if (array.holds_text()) return checked_name(trimmed(array.text(example)), array.place());
  return fmt::format("{}", array.at(example * (array.size() / array.shape()[0])));
}

}  // namespace

std::vector<std::string> array_target_names(const std::string& place, int count, const DataOptions& options) {
  if (options.targets.empty()) {
    return count == 1 ? std::vector<std::string>{"target"} : numbered_names("target", count);
  }
  if (std::ssize(options.targets) == count) return options.targets;
  throw InputError(
      place, fmt::format("{}, but data.targets names {}", counted(count, "target"), options.targets.size()),
      "Name each of them, or remove data.targets.");
}

std::map<fs::path, SourceFile> pair_label_arrays(const fs::path& root, std::vector<fs::path>& files,
                                                 std::vector<fs::path>& unpaired) {
  // numpy.savez numbers the arrays that it is given no names for.
  static const std::set<std::string> examples{"x", "data", "images", "features", "inputs", "arr0"};
  static const std::set<std::string> answers{"y", "label", "labels", "target", "targets", "arr1"};
  static const std::set<std::string> groups{"group", "groups", "subject", "subjects", "user", "users"};
  std::map<fs::path, fs::path> label_arrays, group_arrays;
  for (const fs::path& file : files) {
    if (const auto key = without_role(file, answers)) label_arrays[*key] = root / file;
    if (const auto key = without_role(file, groups)) group_arrays[*key] = root / file;
  }
  std::map<fs::path, SourceFile> pairs;
  std::set<fs::path> used;
  for (const fs::path& file : files) {
    const auto key = without_role(file, examples);
    if (!key || !label_arrays.contains(*key)) continue;
    pairs[file] = {.path = root / file, .label_array = label_arrays[*key], .group_array = group_arrays[*key]};
    used.insert({root / file, label_arrays[*key], group_arrays[*key]});
  }
  std::vector<fs::path> rest = files;
  std::erase_if(rest, [&](const fs::path& file) { return used.contains(root / file); });
  const auto is_extra = [&](const fs::path& file) {
    return extension_of((root / file).parent_path()) == ".npz" || without_role(file, {"classes", "names"});
  };
  if (pairs.empty() || !std::ranges::all_of(rest, is_extra)) return {};
  unpaired = rest;
  std::erase_if(files, [&](const fs::path& file) { return !pairs.contains(file); });
  return pairs;
}

bool is_named_for_testing(const fs::path& file) {
  const bool is_packed = extension_of(file.parent_path()) == ".npz";
  return std::ranges::count(words_of_name(file), Split::test, parse_split_name) > 0 ||
         (is_packed && is_named_for_testing(file.parent_path()));
}

std::string label_array_name(const std::map<std::string, std::string>& fields, const DataOptions& options) {
  std::string name = options.label_file;
  for (size_t open = 0; (open = name.find('{', open)) != std::string::npos;) {
    const size_t close = name.find('}', open);
    const std::string field = name.substr(open + 1, close - open - 1);
    if (close == std::string::npos || !fields.contains(field) || fields.at(field).empty()) {
      throw InputError(options.place("data.label_file"), fmt::format("data.files has no {{{}}}", field),
                       "Use it in both, as in \"{split}_data.npy\" and \"{split}_labels.npy\".");
    }
    name.replace(open, close - open + 1, fields.at(field));
    open += fields.at(field).size();
  }
  return name;
}

void check_label_arrays(const std::vector<Source>& recordings, const DataOptions& options) {
  std::map<fs::path, std::string> labelled;
  for (const Source& source : recordings) {
    const SourceFile& file = source.files[0];
    if (file.label_array.empty()) continue;
    const std::string place = options.place("data.label_file");
    if (extension_of(file.path) != ".npy") {
      throw InputError(place, "a .npy file cannot label " + source.name,
                       "Use a table with the columns file and label, or choose .npy files with data.files.");
    }
    if (const auto [first, is_new] = labelled.emplace(file.label_array, source.name); !is_new) {
      throw InputError(place, fmt::format("one array would label both {} and {}", first->second, source.name),
                       "Put {split} or {id} in data.files and here, so that each has its own.");
    }
  }
}

void apply_label_array(Series& series, const SourceFile& file, const DataOptions& options) {
  using enum NpyArray::Holding;
  const NpyArray array =
      array_for_examples(file.label_array, series, has_targets(options.kind) ? numbers : numbers_or_text);
  const std::optional<NpyArray> group_array =
      file.group_array.empty() ? std::nullopt
                               : std::optional(array_for_examples(file.group_array, series, numbers_or_text));
  const std::map<std::string, std::string> names = read_label_names(file.label_names);
  const int examples = array.shape()[0];
  std::vector<double> values(array.size() / examples);
  const bool are_targets = has_targets(options.kind);
  if (are_targets)
    series.target_names = array_target_names(array.place(), static_cast<int>(values.size()), options);
  const std::vector<double> offsets =
      offsets_of(are_targets ? series.target_names : std::vector<std::string>(), options);
  series.has_label_column = !are_targets;
  series.targets.clear();
  const std::vector<Span> groups = std::exchange(series.spans, {});
  auto group = groups.begin();
  for (int example = 0; example < examples; ++example) {
    const int first = example * series.example_rows, end = first + series.example_rows;
    const std::string place = fmt::format("{}[{}]", array.place(), example);
    for (size_t index = 0; index < values.size() && !array.holds_text(); ++index) {
      values[index] = array.at(example * values.size() + index) - (offsets.empty() ? 0 : offsets[index]);
      if (fits_a_float(values[index])) continue;
      series.reject_row(options, place, fmt::format("{} is not a usable number", values[index]),
                        "Correct or remove the example");
      series.rows[first].bad = true;
      values[index] = 0;
    }
    for (int row = first; are_targets && row < end; ++row) {
      series.targets.insert(series.targets.end(), values.begin(), values.end());
    }
    while (group->end_row <= first) ++group;
    const bool has_label = !are_targets && !series.rows[first].bad;
    const std::string label = !has_label           ? ""
                              : array.holds_text() ? word_in(array, example)
                                                   : label_from(values, place);
    series.annotate(first, end, names.contains(label) ? names.at(label) : label,
                    group_array ? word_in(*group_array, example) : group->group);
  }
}

}  // namespace motesmith
