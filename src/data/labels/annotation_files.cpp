#include "data/labels/annotation_files.h"

#include <algorithm>

#include "base/text.h"
#include "data/formats/file_formats.h"
#include "data/formats/table.h"
#include "data/io/storage.h"
#include "data/labels/label_ranges.h"
#include "data/text/name_words.h"
#include "data/text/names.h"

namespace motesmith {

std::map<fs::path, fs::path> take_label_tracks(const fs::path& root, std::vector<fs::path>& files) {
  std::set<fs::path> texts, taken;
  for (const fs::path& file : files) {
    if (extension_of(file) == ".txt") texts.insert(file);
  }
  std::map<fs::path, fs::path> tracks;
  for (size_t i = 0; i < files.size() && !texts.empty(); ++i) {
    const FileFormat* format = format_of(files[i]);
    const fs::path track = fs::path(files[i]).replace_extension(".txt");
    if (format && format->holds == FileFormat::Holds::sound && texts.contains(track) &&
        holds_audacity_labels(root / track))
      taken.insert(tracks[files[i]] = track);
  }
  // Among label folders, a few tracks are remarks on their clips.
  std::set<fs::path> folders;
  size_t clips = 0;
  for (size_t i = 0; i < files.size() && !tracks.empty(); ++i) {
    if (format_of(files[i]) != format_of(tracks.begin()->first)) continue;
    folders.insert(files[i].parent_path());
    ++clips;
  }
  if (folders.size() > 1 && 2 * tracks.size() <= clips) tracks.clear();
  std::erase_if(files, [&](const fs::path& file) { return taken.contains(file); });
  return tracks;
}

std::set<fs::path> take_testing_list(const fs::path& root, std::vector<fs::path>& files) {
  if (std::erase(files, "testing_list.txt") == 0) return {};
  std::erase(files, "validation_list.txt");
  const std::string text = read_text(root / "testing_list.txt");
  std::set<fs::path> tested;
  for (std::string_view rest = text; !rest.empty();) tested.emplace(trimmed(take_line(rest)));
  // A part of the data set may hold nothing but test clips, and must then be split as any other data.
  const auto is_for_training = [&](const fs::path& file) {
    return is_readable_format(file) && !tested.contains(file) && file.parent_path() != "_background_noise_";
  };
  return std::ranges::any_of(files, is_for_training) ? tested : std::set<fs::path>();
}

void attach_phone_annotations(const fs::path& root, std::vector<Source>& recordings,
                              std::vector<std::string>& warnings) {
  std::set<std::string> words;
  for (const Source& source : recordings) {
    if (source.shared_name.empty() || !source.label.empty()) return;
    const std::vector<std::string> parts = plain_parts(source.path_label);
    if (!parts.empty() && !is_number_part(parts[0]) && !is_source_word(parts[0]) && !is_person_word(parts[0]))
      words.insert(join({parts.begin(), std::ranges::find_if(parts, is_number_part)}));
  }
  for (Source& source : recordings) {
    const fs::path file = root / fs::path(source.name).parent_path() / "Annotation.csv";
    const std::string start = is_file(file) ? peek_data(file, 256) : "";
    std::string_view rest = start;
    take_line(rest);
    if (trimmed(take_line(rest)).empty()) continue;
    if (words.size() > 1) {
      warnings.emplace_back("the folders' names are the labels, so Annotation.csv was not read");
      return;
    }
    source.annotations = file;
  }
}

}  // namespace motesmith
