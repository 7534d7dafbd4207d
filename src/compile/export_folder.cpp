#include "compile/export_folder.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "compile/export_formats.h"
#include "compile/export_readme.h"

namespace motesmith {
namespace {

enum class Owner { nobody, user, this_model, other_model };

// We never make a link, so one is the user's, wherever it leads. So is a file that we cannot read.
Owner owner_of(const fs::path& file, const std::string& model) try {
  if (!is_taken(file)) return Owner::nobody;
  if (!fs::is_regular_file(fs::symlink_status(file))) return Owner::user;
  const std::string text = read_file(file);
  if (file.extension() == ".tflite" ? text.find("Motesmith") != std::string::npos : has_banner(text))
    return Owner::this_model;
  // After the few characters that open a comment.
  const size_t mark = text.find(kOwnerMark);
  if (mark > std::string_view("<!-- ").size()) return Owner::user;
  return text.compare(mark + kOwnerMark.size(), model.size() + 1, model + ".") == 0 ? Owner::this_model
                                                                                    : Owner::other_model;
} catch (const InputError&) {
  return Owner::user;
}

bool is_replaceable(Owner owner) { return owner == Owner::nobody || owner == Owner::this_model; }

// The first of the folders above `name` that is a file or a link.
std::optional<fs::path> false_folder(const fs::path& folder, const fs::path& name) {
  fs::path place = folder;
  for (const fs::path& part : name.parent_path()) {
    place /= part;
    if (is_taken(place) && !fs::is_directory(fs::symlink_status(place))) return place;
  }
  return std::nullopt;
}

std::string second_readme_name(const std::string& model) { return model + "_" + kReadmeName; }

void place_readme(const fs::path& folder, const std::string& model, std::vector<TextFile>& files) {
  const auto readme = std::ranges::find(files, std::string_view(kReadmeName), &TextFile::name);
  if (readme == files.end() || is_replaceable(owner_of(folder / readme->name, model))) return;
  readme->name = second_readme_name(model);
  if (!is_replaceable(owner_of(folder / readme->name, model))) files.erase(readme);
}

std::vector<std::string> leftovers(const fs::path& folder, const std::string& model,
                                   const std::vector<std::string>& names) {
  const auto is_ours = [&](const std::string& name) {
    return !false_folder(folder, name) && owner_of(folder / name, model) == Owner::this_model;
  };
  std::set<std::string> found{kReadmeName, second_readme_name(model)};
  for (const ExportFormat& format : all_export_formats()) {
    const std::vector<std::string> own = format.file_names(model);
    // Without the format's mark, C in a subfolder is an export of its own.
    if (!own.empty() && !is_ours(own[0]) && std::ranges::count(names, own[0]) == 0) continue;
    found.insert(own.begin(), own.end());
    for (const std::string& source : possible_source_names(model))
      found.insert(format.source_folder + source);
  }
  std::erase_if(
      found, [&](const std::string& name) { return std::ranges::count(names, name) > 0 || !is_ours(name); });
  return {found.begin(), found.end()};
}

// Only an empty folder can be removed, so one with a user's file stays.
void remove_emptied_folders(const fs::path& folder, const std::vector<std::string>& removed) {
  std::error_code not_empty;
  for (const std::string& name : removed) {
    for (fs::path above = fs::path(name).parent_path(); !above.empty(); above = above.parent_path())
      fs::remove(folder / above, not_empty);
  }
}

}  // namespace

void check_export_names(const fs::path& folder, const std::vector<std::string>& names,
                        const std::string& model) {
  const auto refuse_as_folder = [](const fs::path& place) {
    throw InputError(place.string(), "the export needs a folder here",
                     "Move this file, or use another --out.");
  };
  if (is_taken(folder) && !fs::is_directory(folder)) refuse_as_folder(folder);
  for (const std::string& name : names) {
    if (const std::optional<fs::path> place = false_folder(folder, name)) refuse_as_folder(*place);
    const Owner owner = owner_of(folder / name, model);
    if (owner == Owner::other_model) {
      throw InputError((folder / name).string(), "this file belongs to another model's export",
                       "Give each library a folder of its own, with another --out.");
    }
    if (owner == Owner::user) {
      throw InputError((folder / name).string(),
                       "the export would replace a file that Motesmith did not write",
                       "Move that file, or use another --out or --name.");
    }
  }
}

std::vector<std::string> write_export(const fs::path& folder, const std::string& model,
                                      std::vector<TextFile> files) {
  place_readme(folder, model, files);
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), &TextFile::name);
  check_export_names(folder, names, model);
  const std::vector<std::string> obsolete = leftovers(folder, model, names);
  write_files(folder, files, obsolete);
  remove_emptied_folders(folder, obsolete);
  return names;
}

}  // namespace motesmith
