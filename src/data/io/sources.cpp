#include "data/io/sources.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "data/detect/har_folders.h"
#include "data/detect/path_labels.h"
#include "data/detect/sensor_files.h"
#include "data/formats/file_formats.h"
#include "data/io/archive.h"
#include "data/io/file_account.h"
#include "data/io/file_pattern.h"
#include "data/io/listing.h"
#include "data/io/skipped_folders.h"
#include "data/io/storage.h"
#include "data/labels/annotation_files.h"
#include "data/labels/label_arrays.h"
#include "data/split/split_names.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

void apply_fields(Source& source, std::map<std::string, std::string>& fields) {
  source.label = composed(fields["label"]);
  source.group = plain_id(composed(fields["group"]));
  source.id = plain_id(composed(fields["id"]));
  if (fields["split"].empty()) return;
  const std::optional<Split> split = parse_split_name(fields["split"]);
  if (!split) {
    throw InputError(source.name, fmt::format("{{split}} is {}", in_quotes(fields["split"])),
                     "It must be train, training, validation, test or testing.");
  }
  source.test |= split == Split::test;
}

void check_sensors(const std::vector<Source>& recordings) {
  const Source& fullest =
      *std::ranges::max_element(recordings, {}, [](const Source& source) { return source.files.size(); });
  for (const Source& source : recordings) {
    for (const SourceFile& file : fullest.files) {
      const auto count = std::ranges::count(source.files, file.sensor, &SourceFile::sensor);
      if (count == 1 || file.sensor.empty()) continue;
      if (count > 1)
        throw InputError(
            source.files[0].path.string(),
            fmt::format("its recording has {} files of the sensor {}", count, in_quotes(file.sensor)),
            "Rename one, or name the parts of the paths in data.files, with {sensor} among them.");
      throw InputError(source.files[0].path.string(),
                       fmt::format("its matching file for the sensor {} is missing", in_quotes(file.sensor)),
                       "Add that file, or remove this one.");
    }
  }
}

// Narrows a folder's files down to the recordings, and then gathers those.
class Finder {
 public:
  Finder(const DataOptions& options, const std::vector<std::string>& channels)
      : options_(options),
        channels_(channels),
        pattern_(options.files, options.place("data.files")),
        root_(data_root(options)),
        is_folder_(is_folder(options.path)) {}

  Sources find() && {
    list();
    account_ = FileAccount(listed_);
    exclude_as_told();
    account_.skip_removed(files_, "matches data.exclude");
    exclude_label_files();
    exclude_unlabelled();
    if (!options_.noise.empty()) exclude_folder(root_ / options_.noise);
    account_.read_removed(files_);
    std::vector<fs::path> set_aside{label_file()};
    std::ranges::set_difference(listed_.files, files_, std::back_inserter(set_aside));
    if (has_no_pattern()) drop_files_of_runs(files_, listed_.runs, root_, options_);
    account_.skip_removed(files_, "lies in the folder of an earlier search");
    const std::vector<fs::path> all_files = files_;
    if (is_folder_) tested_ = take_testing_list(root_, files_);
    if (is_folder_ && sources_.label_file.empty() && options_.files.find("{label}") == std::string::npos &&
        !has_targets(options_.target_type))
      label_tracks_ = take_label_tracks(root_, files_);
    manifest_ = read_manifests(root_, files_, sources_.warnings);
    account_.read_removed(files_);
    if (has_no_pattern()) {
      sources_.recordings = find_har_folders(root_, files_);
      if (!sources_.recordings.empty()) {
        account_.skip_removed({}, "is not among UCI-HAR's signals, labels or subjects");
        return closed();
      }
      follow_conventions();
    }
    if (files_.empty()) {
      for (const fs::path& file : all_files) {
        if (format_of(file) && !is_readable_format(file)) refuse_format(root_ / file);
      }
      throw InputError(
          options_.path.string(), "no recordings in this folder",
          fmt::format("Recordings end in {}. For other names, set data.files.", readable_extensions()));
    }
    gather();
    if (sources_.label_file.empty() && !has_targets(options_.target_type))
      attach_phone_annotations(root_, sources_.recordings, sources_.warnings);
    check_sensors(sources_.recordings);
    check_label_arrays(sources_.recordings, options_);
    warn_of_skipped_folders(set_aside);
    return closed();
  }

 private:
  Sources closed() {
    std::move(account_).close(root_, sources_);
    return std::move(sources_);
  }

  bool has_no_pattern() const { return is_folder_ && options_.files.empty(); }

  fs::path label_file() const {
    return fs::path(options_.label_file.empty() ? "labels.csv" : options_.label_file).lexically_normal();
  }

  void warn_of_unread(std::string_view reason, const std::vector<fs::path>& files,
                      std::string_view advice = "") {
    if (files.empty()) return;
    std::vector<std::string> names(files.size());
    std::ranges::transform(files, names.begin(),
                           [](const fs::path& file) { return in_quotes(file.string()); });
    sources_.warnings.push_back(fmt::format("not read, since {}: {}{}", reason, first_few(names), advice));
  }

  // A journey's other files lie in folders of their own.
  void warn_of_skipped_folders(const std::vector<fs::path>& set_aside) {
    if (!is_folder_ || options_.target_type == TargetType::positions) return;
    constexpr size_t kMostNamed = 40;
    std::vector<std::string> names = skipped_folders(root_, listed_, sources_, set_aside);
    if (names.empty()) return;
    const size_t more = names.size() - std::min(names.size(), kMostNamed);
    names.resize(names.size() - more);
    sources_.warnings.push_back(fmt::format("folders of which no recording was read: {}{}", join(names),
                                            more > 0 ? fmt::format(" and {} more", more) : ""));
  }

  // An archive among loose recordings is more likely their backup than more data.
  void list() {
    std::error_code error;
    if (!is_folder_ && !is_file(options_.path) && !fs::exists(fs::status(options_.path, error))) {
      throw InputError(
          options_.path.string(), "cannot read: " + error.message(),
          "Give a folder of recordings, or one file. A task's data.path is relative to the task file.");
    }
    listed_ = is_folder_ ? list_folder(root_, {}) : Listed{{options_.path.filename()}};
    files_ = listed_.files;
    const auto archives = std::ranges::count_if(files_, is_archive);
    if (archives == 0) return;
    std::vector<fs::path> loose;
    for (const SplitPath& stripped : strip_split_names(files_)) {
      const fs::path& file = files_[loose.size()];
      const bool matches =
          options_.files.empty() || pattern_.match(file.string()) || pattern_.match(stripped.rest.string());
      loose.push_back(matches && !is_archive(file) && file != label_file() ? file : "");
    }
    std::erase(loose, "");
    if (has_no_pattern()) keep_commonest_format(root_, loose);
    if (has_no_pattern() && loose.size() == 1 && extension_of(loose[0]) == ".txt") loose.clear();
    if (!loose.empty() && !(has_no_pattern() && archives > std::ssize(loose))) return;
    listed_ = list_folder(root_, {.enters_archives = true});
    files_ = listed_.files;
  }

  void exclude_as_told() {
    for (const std::string& pattern : options_.exclude) {
      const std::string plain = composed(
          fs::path(pattern.substr(0, pattern.find_last_not_of('/') + 1)).lexically_normal().string());
      const auto matches = [&](const fs::path& file) {
        return fnmatch(plain.c_str(), composed(file.string()).c_str(), FNM_LEADING_DIR) == 0;
      };
      std::erase_if(files_, matches);
      if (std::erase_if(listed_.files, matches) + std::erase_if(listed_.unopened, matches) == 0)
        sources_.warnings.push_back(fmt::format("{} in data.exclude matches no file", in_quotes(pattern)));
    }
  }

  void exclude_label_files() {
    if (extension_of(label_file()) == ".npy") {
      const FilePattern label_arrays(label_file().string(), options_.place("data.label_file"));
      std::erase_if(files_,
                    [&](const fs::path& file) { return label_arrays.match(file.string()).has_value(); });
    } else if ((is_folder_ && std::erase(files_, label_file()) > 0) || !options_.label_file.empty()) {
      sources_.label_file = root_ / label_file();
      // The labels of an exported archive are written afterwards, and lie beside it.
      if (is_archive(root_) && !is_file(sources_.label_file))
        sources_.label_file = root_.parent_path() / label_file();
    }
    std::erase(files_, fs::path(options_.events_file).lexically_normal());
  }

  // A pattern may match labelled recordings too, to use their unlabelled rows. So only a plain folder is
  // excluded.
  void exclude_unlabelled() {
    const auto [field, pattern] = unlabelled_files(options_);
    if (has_no_pattern() || pattern.empty()) exclude_folder(field);
  }

  void exclude_folder(const fs::path& field) {
    if (field == root_ || !(is_folder(field) || is_file(field))) return;
    const fs::path folder = fs::absolute(field).lexically_normal();
    std::erase_if(files_, [&](const fs::path& file) {
      return !fs::absolute(root_ / file)
                  .lexically_normal()
                  .lexically_relative(folder)
                  .string()
                  .starts_with("..");
    });
  }

  void follow_conventions() {
    if (!manifest_.empty()) {
      std::vector<fs::path> unlisted = files_;
      std::erase_if(unlisted, [&](const fs::path& file) { return manifest_.contains(file); });
      std::erase_if(files_, [&](const fs::path& file) { return !manifest_.contains(file); });
      account_.skip_removed(files_, "is not listed in info.labels");
      keep_commonest_format(root_, unlisted);
      return warn_of_unread("info.labels does not list them", unlisted);
    }
    const std::vector<fs::path> others = keep_commonest_format(root_, files_);
    warn_of_unread("most files are of another format", others, "; set data.files to choose the files");
    account_.skip(others, "is of another format than most");
    account_.skip_removed(files_, "is a note, or does not end as a recording's name does");
    const std::vector<fs::path> likely = likely_recordings(others, files_);
    for (const fs::path& file : likely) sources_.left_out.push_back(in_quotes(file.string()));
    // The few files that can be read then only describe the recordings.
    const auto is_unread = [](const fs::path& file) { return format_of(file) && !is_readable_format(file); };
    if (std::ranges::count_if(likely, is_unread) > std::ssize(files_))
      refuse_format(root_ / *std::ranges::find_if(likely, is_unread));
    std::vector<fs::path> unpaired;
    if (options_.label_file.empty()) pairs_ = pair_label_arrays(root_, files_, unpaired);
    warn_of_unread("they are neither examples nor their labels or groups", unpaired);
    account_.skip_removed(files_, "holds neither examples nor their labels or groups");
    if (pairs_.empty()) sensors_ = find_sensor_files(root_, files_, channels_, sources_.warnings);
    account_.skip_removed(files_, kUnchosenSensor);
  }

  // Returns the name that the file would have if it were the whole recording. Labels are read from that.
  fs::path recording_path(const fs::path& file) const {
    const auto sensor = sensors_.find(file);
    if (extension_of(file) == ".json" && options_.files.empty())
      return folder_as_file(fs::path(file).replace_extension());
    std::error_code none;
    const bool is_lone_array = extension_of((root_ / file).parent_path()) == ".npz" &&
                               options_.files.empty() &&
                               contents_of((root_ / file).parent_path(), none).files.size() == 1;
    if (sensor != sensors_.end() && !sensor->second.fills_folder) return sensor->second.recording;
    if (sensor == sensors_.end() && !is_lone_array) return file;
    const fs::path folder = file.has_parent_path()
                                ? file.parent_path()
                                : (fs::absolute(root_) / "").lexically_normal().parent_path().filename();
    return folder_as_file(without_archive_endings(folder));
  }

  void add_recording(const fs::path& file, const SplitPath& stripped, FilePattern::Match& match) {
    Source& source = sources_.recordings.emplace_back(
        Source{.name = checked_name(file.string(), root_.string()), .test = stripped.test});
    apply_fields(source, match.fields);
    if (sensors_.contains(file)) source.shared_name = composed(sensors_.at(file).recording.string());
    if (pairs_.contains(file) || extension_of(file) == ".ts") source.test |= is_named_for_testing(file);
    source.test |= tested_.contains(file);
    if (label_tracks_.contains(file)) source.annotations = root_ / label_tracks_.at(file);
    if (!manifest_.contains(file)) return;
    source.listed = manifest_.at(file);
    source.test |= source.listed->test;
    if (source.group.empty()) source.group = plain_id(source.listed->group);
  }

  SourceFile source_file(const fs::path& file, FilePattern::Match& match) const {
    SourceFile made = pairs_.contains(file) ? pairs_.at(file) : SourceFile{root_ / file};
    made.sensor = sensors_.contains(file) ? sensors_.at(file).prefix : match.fields["sensor"];
    if (extension_of(options_.label_file) == ".npy")
      made.label_array = root_ / label_array_name(match.fields, options_);
    return made;
  }

  void gather() {
    std::vector<fs::path> paths(files_.size());
    std::ranges::transform(files_, paths.begin(), [&](const fs::path& file) { return recording_path(file); });
    const std::vector<SplitPath> stripped = strip_split_names(paths);
    std::map<std::pair<fs::path, std::string>, size_t> by_key;
    std::vector<fs::path> matched, missed, label_paths;
    for (size_t index = 0; index < files_.size(); ++index) {
      const fs::path& file = files_[index];
      const std::string whole = (sensors_.contains(file) ? sensors_.at(file).recording : file).string();
      auto match =
          options_.files.empty() ? FilePattern::Match{.without_sensor = whole} : pattern_.match(whole);
      const fs::path split_folders = match ? "" : file.parent_path();
      if (!match) match = pattern_.match(stripped[index].rest.string());
      (match ? matched : missed).push_back(file);
      if (!match) continue;
      const auto [known, is_new] =
          by_key.try_emplace({split_folders, match->without_sensor}, sources_.recordings.size());
      if (is_new) {
        add_recording(file, stripped[index], *match);
        label_paths.push_back(stripped[index].rest);
      }
      sources_.recordings[known->second].files.push_back(source_file(file, *match));
    }
    if (matched.empty()) {
      throw InputError(
          options_.place("data.files"),
          fmt::format("no file in {} matches {}", options_.path.string(), in_quotes(options_.files)),
          fmt::format("The pattern covers the whole path below that folder, such as {}.",
                      in_quotes(missed.back().string())));
    }
    warn_of_misses(matched, missed);
    const bool are_folders = !sensors_.empty() && sensors_.begin()->second.fills_folder;
    const PathLabels from_paths =
        (are_folders ? label_folders_of_sensors : label_by_path)(label_paths, options_.target_type);
    for (size_t index = 0; index < label_paths.size(); ++index) {
      sources_.recordings[index].path_label = composed(from_paths.labels[index]);
      sources_.recordings[index].is_in_label_folder =
          from_paths.are_folders && !from_paths.labels[index].empty();
    }
    sources_.label_assumption = from_paths.assumption;
    if (has_no_pattern()) sources_.label_choices = from_paths.choices;
  }

  // Warns of files that the pattern misses although it matches others like them, since they may be misnamed.
  void warn_of_misses(const std::vector<fs::path>& matched, std::vector<fs::path> missed) {
    for (const auto& [key, own] : {std::pair("data.truth.files", &options_.journey.truth),
                                   {"data.fixes.files", &options_.journey.fixes}}) {
      for (const std::string& places : own->files) {
        std::erase_if(missed, [beside = FilePattern(places, options_.place(key))](const fs::path& file) {
          return beside.match_end(file).has_value();
        });
      }
    }
    account_.skip(missed, "does not match data.files");
    const auto kind = [](const fs::path& file) { return file.parent_path() / file.extension(); };
    std::set<fs::path> kinds;
    for (const fs::path& file : matched) kinds.insert(kind(file));
    std::erase_if(missed, [&](const fs::path& file) { return !kinds.contains(kind(file)); });
    warn_of_unread("data.files does not match", missed);
  }

  const DataOptions& options_;
  const std::vector<std::string>& channels_;
  FilePattern pattern_;
  fs::path root_;
  bool is_folder_;
  Listed listed_;
  FileAccount account_;
  std::vector<fs::path> files_;  // These paths and the keys below are relative to the root.
  std::map<fs::path, ManifestEntry> manifest_;
  std::map<fs::path, SourceFile> pairs_;
  std::map<fs::path, SensorFile> sensors_;
  std::map<fs::path, fs::path> label_tracks_;
  std::set<fs::path> tested_;
  Sources sources_;
};

}  // namespace

bool Sources::has_label_ranges() const {
  return !label_file.empty() ||
         std::ranges::any_of(recordings, [](const Source& source) { return !source.annotations.empty(); });
}

fs::path data_root(const DataOptions& options) {
  return is_folder(options.path) ? options.path : options.path.parent_path();
}

std::pair<fs::path, std::string> unlabelled_files(const DataOptions& options) {
  const fs::path root = data_root(options);
  const std::string& given = options.unlabelled;
  const size_t field = given.find_first_of("{*");
  const size_t start = field == std::string::npos ? given.size() : given.rfind('/', field) + 1;
  return {start == 0 ? root : root / given.substr(0, start), given.substr(start)};
}

Sources find_sources(const DataOptions& options, const std::vector<std::string>& channels) {
  return Finder(options, channels).find();
}

}  // namespace motesmith
