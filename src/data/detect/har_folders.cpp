#include "data/detect/har_folders.h"

#include <map>

#include "base/text.h"
#include "data/io/storage.h"
#include "data/split/split_names.h"
#include "data/text/names.h"

namespace motesmith {

std::vector<Source> find_har_folders(const fs::path& root, const std::vector<fs::path>& files) {
  std::map<fs::path, Source> by_folder;
  for (const fs::path& file : files) {
    const fs::path folder = file.parent_path().parent_path();
    const std::string stem = file.stem().string();
    const size_t last = stem.rfind('_');
    if (lower_case(file.parent_path().filename().string()) != "inertial signals" || last == std::string::npos)
      continue;
    const std::string split = stem.substr(last + 1);
    if (!parse_split_name(split)) continue;
    const auto if_present = [&](const std::string& name) {
      const fs::path path = (root / folder / name).lexically_normal();
      return is_file(path) ? path : fs::path();
    };
    Source& source = by_folder[folder];
    source.files.push_back({.path = root / file, .channel = stem.substr(0, last)});
    if (source.files.size() > 1) continue;
    source.name = checked_name((folder / ("y_" + split + ".txt")).string(), root.string());
    source.test = parse_split_name(split) == Split::test;
    source.files[0].label_array = if_present("y_" + split + ".txt");
    source.files[0].group_array = if_present("subject_" + split + ".txt");
    source.files[0].label_names = if_present("../activity_labels.txt");
  }
  std::vector<Source> sources;
  sources.reserve(by_folder.size());
  for (auto& [folder, source] : by_folder) sources.push_back(std::move(source));
  return sources;
}

}  // namespace motesmith
