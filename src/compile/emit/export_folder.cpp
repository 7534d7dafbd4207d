#include "compile/emit/export_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "compile/emit/export_formats.h"
#include "compile/emit/export_readme.h"
#include "compile/emit/export_stamp.h"

namespace motesmith {
namespace {

using Owner = Provenance::Owner;
using EditState = Provenance::State;

constexpr const char* kBackupFolder = "replaced";

bool is_replaceable(const Provenance& file) {
  return file.owner == Owner::nobody || (file.owner == Owner::this_model && file.state != EditState::edited);
}

// Examples are meant to be edited, and the library builds without them.
bool is_example(const std::string& name) {
  return name.starts_with("examples/") || name.starts_with("samples/");
}

// Returns the first of the folders above `name` that is a file or a link.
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
  if (readme == files.end() || is_replaceable(provenance_of(folder / readme->name, model))) return;
  readme->name = second_readme_name(model);
  if (!is_replaceable(provenance_of(folder / readme->name, model))) files.erase(readme);
}

std::vector<std::string> leftovers(const fs::path& folder, const std::string& model,
                                   const std::vector<std::string>& names) {
  const auto is_ours = [&](const std::string& name) {
    return !false_folder(folder, name) && provenance_of(folder / name, model).owner == Owner::this_model;
  };
  std::set<std::string> found{kReadmeName, second_readme_name(model)};
  for (const ExportFormat& format : all_export_formats()) {
    const std::vector<std::string> own = format.file_names(model);
    // Without the format's marker file, C in a subfolder is a separate export, and must stay.
    if (!own.empty() && !is_ours(own[0]) && std::ranges::count(names, own[0]) == 0) continue;
    found.insert(own.begin(), own.end());
    for (const std::string& source : possible_source_names(model))
      found.insert(format.source_folder + source);
  }
  std::erase_if(
      found, [&](const std::string& name) { return std::ranges::count(names, name) > 0 || !is_ours(name); });
  return {found.begin(), found.end()};
}

// Backups end in .orig, so that a build does not take them for sources.
std::vector<TextFile> backups_of(const fs::path& folder, const std::string& model,
                                 const std::vector<std::string>& names) {
  std::string place = model + "_" + kBackupFolder;
  while (is_taken(folder / place)) place += "_";
  std::vector<TextFile> backups;
  for (const std::string& name : names) {
    if (provenance_of(folder / name, model).state == EditState::unknown)
      backups.push_back({fmt::format("{}/{}.orig", place, name), read_file(folder / name)});
  }
  return backups;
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
    const auto [owner, state, hash] = provenance_of(folder / name, model);
    if (owner == Owner::this_model && state == EditState::edited) {
      throw InputError((folder / name).string(), "this file was edited, and the export would replace it",
                       "Move it away or delete it, or use another --out.");
    }
    if (owner == Owner::other_model) {
      throw InputError((folder / name).string(), "this file belongs to another model's export",
                       "Use another --name, or another --out. Each library needs a folder of its own.");
    }
    if (owner == Owner::user) {
      throw InputError((folder / name).string(),
                       "the export would replace a file that Motesmith did not write",
                       "Move that file, or use another --out or --name.");
    }
  }
}

WrittenExport write_export(const fs::path& folder, const std::string& model, std::vector<TextFile> files) {
  place_readme(folder, model, files);
  WrittenExport written;
  std::vector<std::string> kept, replaced;
  std::vector<TextFile> writes;
  for (TextFile& file : files) {
    written.files.push_back(file.name);
    const Provenance there = provenance_of(folder / file.name, model);
    const bool may_be_edited = there.owner == Owner::this_model && there.state != EditState::as_written;
    // An edit can stay where the export has nothing new for that file.
    if (may_be_edited && (is_example(file.name) || there.hash == stamp_hash(file.text))) {
      kept.push_back(file.name);
    } else {
      replaced.push_back(writes.emplace_back(stamped(std::move(file), model)).name);
    }
  }
  check_export_names(folder, replaced, model);
  std::vector<std::string> obsolete;
  for (const std::string& name : leftovers(folder, model, written.files)) {
    const EditState state = provenance_of(folder / name, model).state;
    const bool stays = state == EditState::edited || (state == EditState::unknown && is_example(name));
    (stays ? kept : obsolete).push_back(name);
  }
  if (!kept.empty())
    written.warnings.push_back("left as they are, since they may hold your edits: " + join(kept));

  std::ranges::copy(obsolete, std::back_inserter(replaced));
  const std::vector<TextFile> backups = backups_of(folder, model, replaced);
  if (!backups.empty()) {
    written.warnings.push_back(
        "the earlier export has no hashes that could show edits, so a copy of it is in " +
        (folder / *fs::path(backups[0].name).begin()).string());
  }
  writes.insert(writes.end(), backups.begin(), backups.end());
  if (!writes.empty()) write_files(folder, writes, obsolete);
  remove_emptied_folders(folder, obsolete);
  return written;
}

}  // namespace motesmith
