#include "data/detect/equivalent_pattern.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "data/io/file_pattern.h"
#include "data/io/storage.h"
#include "data/split/split_names.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// A pattern is matched against the whole path first, and then against the path without "train" or "test".
bool labels_first_recording(const std::string& pattern, const Source& first, const fs::path& without_split) {
  const FilePattern files(pattern, "data.files");
  std::optional<FilePattern::Match> match = files.match(first.name);
  if (!match) match = files.match(without_split.string());
  return match && composed(match->fields["label"]) == first.path_label;
}

bool is_same_recording(const Source& by_pattern, const Source& found) {
  return by_pattern.name == found.name && by_pattern.label == found.path_label &&
         by_pattern.test == found.test && by_pattern.group == found.group && by_pattern.files == found.files;
}

}  // namespace

std::string find_equivalent_pattern(const DataOptions& options, const LoadPlan& plan,
                                    const Sources& found) try {
  const bool has_path_labels = std::ranges::all_of(plan.label_sources, [](LabelSource source) {
    return source == LabelSource::folders || source == LabelSource::file_names;
  });
  // Stating a doubtful guess would silence its warning, and a pattern would leave other formats out in
  // silence.
  if (!has_path_labels || !found.label_assumption.empty() || !found.left_out.empty() ||
      !is_folder(options.path))
    return "";

  std::vector<fs::path> paths(found.recordings.size());
  std::ranges::transform(found.recordings, paths.begin(), &Source::name);
  const fs::path without_split = strip_split_names(paths)[0].rest;
  DataOptions candidate = options;
  for (const char* folders : {"", "*/", "*/*/"}) {
    for (const char* name : {"{label}/*", "{label}.*", "{label}", "{label}_*", "{label}-*"}) {
      candidate.files = fmt::format("{}{}{}", folders, name, paths[0].extension().string());
      if (labels_first_recording(candidate.files, found.recordings[0], without_split) &&
          std::ranges::equal(find_sources(candidate, options.channels).recordings, found.recordings,
                             is_same_recording))
        return candidate.files;
    }
  }
  return "";
} catch (const InputError&) {
  // The data has been read without a pattern, so a candidate that is refused is simply not equivalent.
  return "";
}

}  // namespace motesmith
