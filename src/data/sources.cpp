#include "data/sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "data/conventions.h"
#include "data/label_arrays.h"
#include "data/names.h"
#include "data/pattern.h"
#include "data/readers.h"

namespace motesmith {
namespace {

// Also ends a loop of symbolic links.
constexpr int kDeepestFolder = 12;

bool is_ignored(const fs::path& path) {
  static const std::set<std::string> documents{"readme", "license", "licence", "copying", "__macosx"};
  const std::string name = lower_case(path.filename().string());
  std::error_code not_a_run;
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with(".toml") ||
         documents.contains(name.substr(0, name.find('.'))) || fs::exists(path / "study.db", not_a_run);
}

// Sorted, and relative to `root`.
std::vector<fs::path> list_files(const fs::path& root, int depth, fs::directory_options options = {}) try {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(root,
                                              options | fs::directory_options::follow_directory_symlink);
       entry != end(entry); ++entry) {
    const bool ignored = is_ignored(entry->path());
    if (ignored || entry.depth() + 1 == depth) entry.disable_recursion_pending();
    if (!ignored && entry->is_regular_file()) files.push_back(entry->path().lexically_relative(root));
  }
  std::ranges::sort(files);
  return files;
} catch (const fs::filesystem_error& error) {
  throw InputError((error.path1().empty() ? root : error.path1()).string(),
                   "cannot list the files: " + error.code().message(),
                   "Check the path, and the permissions of the folders in it.");
}

void apply_fields(Source& source, std::map<std::string, std::string>& fields) {
  source.label = fields["label"];
  source.group = plain_id(fields["group"]);
  source.id = plain_id(fields["id"]);
  if (fields["split"].empty()) return;
  const std::optional<Side> side = side_named(fields["split"]);
  if (!side) {
    throw InputError(source.name, fmt::format("{{split}} is {}", in_quotes(fields["split"])),
                     "It must be train, training, validation, test or testing.");
  }
  source.test = side == Side::test;
}

// A file that the pattern misses, among others of its kind that it matches, may be misnamed.
void warn_of_misses(Sources& sources, const std::vector<fs::path>& matched,
                    const std::vector<fs::path>& missed) {
  const auto kind = [](const fs::path& file) { return file.parent_path() / file.extension(); };
  std::set<fs::path> kinds;
  for (const fs::path& file : matched) kinds.insert(kind(file));
  std::vector<std::string> names;
  for (const fs::path& file : missed) {
    if (kinds.contains(kind(file))) names.push_back(in_quotes(file.string()));
  }
  if (!names.empty()) {
    sources.warnings.push_back("not read, since data.files does not match: " + first_few(names));
  }
}

void warn_of_other_formats(Sources& sources, const std::vector<fs::path>& files) {
  if (files.empty()) return;
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), [](const fs::path& file) { return in_quotes(file.string()); });
  sources.warnings.push_back(fmt::format(
      "not read, since most files are of another format: {}; data.files can choose", first_few(names)));
}

void check_sensors(const std::vector<Source>& recordings) {
  const Source& fullest =
      *std::ranges::max_element(recordings, {}, [](const Source& source) { return source.files.size(); });
  for (const Source& source : recordings) {
    for (const SourceFile& file : fullest.files) {
      if (std::ranges::count(source.files, file.sensor, &SourceFile::sensor) > 0) continue;
      throw InputError(source.files[0].path.string(),
                       fmt::format("its partner for the sensor {} is missing", in_quotes(file.sensor)),
                       "Add that file, or remove this one.");
    }
  }
}

void gather_recordings(Sources& sources, const fs::path& root, const std::vector<fs::path>& files,
                       const DataOptions& options) {
  const FilePattern pattern(options.files, options.place("data.files"));
  const std::vector<SidedPath> sided = remove_side_folders(files);
  std::map<std::pair<fs::path, std::string>, size_t> by_key;
  std::vector<fs::path> matched, missed, label_paths;
  for (size_t index = 0; index < files.size(); ++index) {
    const std::string name = files[index].string();
    auto match = options.files.empty() ? FilePattern::Match{.without_sensor = name} : pattern.match(name);
    const fs::path side_folders = match ? "" : files[index].parent_path();
    if (!match) match = pattern.match(sided[index].rest.string());
    (match ? matched : missed).push_back(files[index]);
    if (!match) continue;

    const auto [known, is_new] =
        by_key.try_emplace({side_folders, match->without_sensor}, sources.recordings.size());
    if (is_new) {
      sources.recordings.push_back({.name = checked_name(name, root.string()), .test = sided[index].test});
      apply_fields(sources.recordings.back(), match->fields);
      label_paths.push_back(sided[index].rest);
    }
    sources.recordings[known->second].files.push_back({root / files[index], match->fields["sensor"]});
    if (extension_of(options.label_file) == ".npy") {
      sources.recordings[known->second].files.back().label_array =
          root / label_array_name(match->fields, options);
    }
  }
  if (matched.empty()) {
    throw InputError(options.place("data.files"),
                     fmt::format("no file in {} matches {}", options.path.string(), in_quotes(options.files)),
                     fmt::format("The pattern covers the whole path below that folder, such as {}.",
                                 in_quotes(missed.back().string())));
  }
  for (const auto& [key, own] : {std::pair("data.truth.files", &options.journey.truth),
                                 {"data.fixes.files", &options.journey.fixes}}) {
    for (const std::string& places : own->files) {
      std::erase_if(missed, [beside = FilePattern(places, options.place(key))](const fs::path& file) {
        return beside.match_end(file).has_value();
      });
    }
  }
  warn_of_misses(sources, matched, missed);
  check_sensors(sources.recordings);

  const PathLabels customary = label_by_path(label_paths, options.kind);
  for (size_t index = 0; index < label_paths.size(); ++index) {
    sources.recordings[index].customary_label = customary.labels[index];
  }
  sources.label_assumption = customary.assumption;
}

}  // namespace

std::pair<fs::path, std::string> unlabelled_files(const DataOptions& options) {
  const fs::path root = fs::is_directory(options.path) ? options.path : options.path.parent_path();
  const std::string& given = options.unlabelled;
  const size_t field = given.find_first_of("{*");
  const size_t start = field == std::string::npos ? given.size() : given.rfind('/', field) + 1;
  return {start == 0 ? root : root / given.substr(0, start), given.substr(start)};
}

Sources find_sources(const DataOptions& options) {
  std::error_code error;
  const fs::file_status status = fs::status(options.path, error);
  if (error) {
    throw InputError(
        options.path.string(), "cannot read: " + error.message(),
        "Give a folder of recordings, or one file. A task's data.path is relative to the task file.");
  }
  const bool is_folder = fs::is_directory(status);
  const fs::path root = is_folder ? options.path : options.path.parent_path();
  std::vector<fs::path> files =
      is_folder ? list_files(root, kDeepestFolder) : std::vector{options.path.filename()};

  Sources sources;
  const fs::path label_file =
      fs::path(options.label_file.empty() ? "labels.csv" : options.label_file).lexically_normal();
  if (extension_of(label_file) == ".npy") {
    const FilePattern label_arrays(label_file.string(), options.place("data.label_file"));
    std::erase_if(files, [&](const fs::path& file) { return label_arrays.match(file.string()).has_value(); });
  } else if ((is_folder && std::erase(files, label_file) > 0) || !options.label_file.empty()) {
    sources.label_file = root / label_file;
  }
  std::erase(files, fs::path(options.events_file).lexically_normal());
  const bool is_unguided = is_folder && options.files.empty();
  // A pattern may name the labelled recordings too, for what lies between their labels.
  if (const auto [field, pattern] = unlabelled_files(options);
      (is_unguided || pattern.empty()) && field != root && fs::exists(field)) {
    const fs::path folder = fs::absolute(field).lexically_normal();
    std::erase_if(files, [&](const fs::path& file) {
      return !fs::absolute(root / file)
                  .lexically_normal()
                  .lexically_relative(folder)
                  .string()
                  .starts_with("..");
    });
  }
  if (is_unguided) warn_of_other_formats(sources, keep_commonest_format(files));
  std::map<fs::path, fs::path> pairs;
  if (is_unguided && options.label_file.empty()) pairs = pair_label_arrays(files);
  if (!pairs.empty()) std::erase_if(files, [&](const fs::path& file) { return !pairs.contains(file); });
  if (files.empty()) {
    throw InputError(
        options.path.string(), "no recordings in this folder",
        fmt::format("Recordings end in {}. For other names, set data.files.", readable_extensions()));
  }
  gather_recordings(sources, root, files, options);
  for (Source& source : sources.recordings) {
    if (!pairs.contains(source.name)) continue;
    source.files[0].label_array = root / pairs[source.name];
    source.test |= is_named_for_testing(source.name);
  }
  check_label_arrays(sources.recordings, options);
  return sources;
}

std::vector<SourceFile> find_partners(const fs::path& file, const DataOptions& options) {
  if (options.files.find("{sensor}") == std::string::npos) return {{file}};
  // Only the pattern from {sensor}'s folder down matters, so the files may have been moved.
  const size_t start = options.files.rfind('/', options.files.find("{sensor}")) + 1;
  const std::string tail = options.files.substr(start);
  const FilePattern pattern(tail, options.place("data.files"));
  const auto own = pattern.match_end(file);
  if (!own) {
    throw InputError(file.string(), fmt::format("the name does not match {}", in_quotes(tail)),
                     "The model reads a file for each sensor. Name them as the training files were named.");
  }
  std::error_code reported_by_the_reader;
  if (!fs::is_regular_file(file, reported_by_the_reader)) return {{file}};

  const fs::path& root = own->second;
  std::vector<SourceFile> partners;
  for (const fs::path& other :
       list_files(root, pattern.depth(), fs::directory_options::skip_permission_denied)) {
    auto match = pattern.match(other.string());
    if (match && match->without_sensor == own->first.without_sensor) {
      partners.push_back({root / other, match->fields["sensor"]});
    }
  }
  if (partners.empty()) partners.push_back({file, own->first.fields.at("sensor")});
  return partners;
}

}  // namespace motesmith
