#include "data/io/skipped_folders.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "data/formats/file_formats.h"
#include "data/formats/readers.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

bool may_be_recording(const fs::path& file) {
  return format_of(file) || extension_of(file) == ".dat" || extension_of(file) == ".log";
}

bool are_recordings(const std::vector<fs::path>& files) {
  const auto count = std::ranges::count_if(files, may_be_recording);
  return count > 1 || count > std::ranges::count_if(files, may_be_note);
}

// Returns the file's channel count and image width, or nothing if it cannot be read.
std::optional<std::pair<size_t, int>> form_of(const fs::path& file, const DataOptions& options) try {
  const Series series = read_series({{file}}, options, {});
  return std::pair(series.channels.size(), series.image_width);
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

void drop_files_of_runs(std::vector<fs::path>& files, const std::vector<fs::path>& runs, const fs::path& root,
                        const DataOptions& options) {
  const auto is_in = [](const fs::path& run, const fs::path& file) {
    return std::ranges::mismatch(run, file).in1 == run.end();
  };
  const auto has_like_elsewhere = [&](const fs::path& file) {
    const auto form = is_readable_format(file) ? form_of(root / file, options) : std::nullopt;
    return form && std::ranges::any_of(files, [&](const fs::path& other) {
             return other.extension() == file.extension() &&
                    std::ranges::none_of(runs, [&](const fs::path& run) { return is_in(run, other); }) &&
                    form_of(root / other, options) == form;
           });
  };
  for (const fs::path& run : runs) {
    const auto is_own = [&](const fs::path& file) { return is_in(run, file); };
    if (std::ranges::none_of(files,
                             [&](const fs::path& file) { return is_own(file) && has_like_elsewhere(file); }))
      std::erase_if(files, is_own);
  }
}

std::vector<std::string> skipped_folders(const fs::path& root, const Listed& listed, const Sources& sources,
                                         const std::vector<fs::path>& expected) {
  std::set<fs::path> used{root / ""};
  for (const fs::path& file : expected) used.insert((root / file).parent_path() / "");
  for (const Source& source : sources.recordings) {
    for (const SourceFile& file : source.files) {
      for (const fs::path& path : {file.path, file.label_array, file.group_array})
        used.insert(path.parent_path() / "");
    }
  }
  std::map<fs::path, std::vector<fs::path>> unused;
  for (const fs::path& file : listed.files) {
    // The phone apps describe a recording in its folder meta/.
    if (!used.contains((root / file).parent_path() / "") && file.parent_path().filename() != "meta")
      unused[file.parent_path()].push_back(file);
  }
  for (const fs::path& folder : listed.unopened)
    unused[folder] = list_files(root / folder, {.depth = 2, .skips_unreadable = true});
  std::vector<std::string> names;
  for (const auto& [folder, files] : unused) {
    if (are_recordings(files)) names.push_back(in_quotes(folder.string() + "/"));
  }
  return names;
}

}  // namespace motesmith
