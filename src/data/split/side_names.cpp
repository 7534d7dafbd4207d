#include "data/split/side_names.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "data/archive.h"
#include "data/name_words.h"

namespace motesmith {
namespace {

// In rising order of their claim to be the test data.
enum class Role { none, train, validation, holdout, test };

Role role_of(const std::string& word) {
  static const std::map<std::string, Role> roles{
      {"train", Role::train},         {"training", Role::train},   {"learn", Role::train},
      {"learning", Role::train},      {"held", Role::holdout},     {"hold", Role::holdout},
      {"val", Role::validation},      {"valid", Role::validation}, {"validation", Role::validation},
      {"validate", Role::validation}, {"dev", Role::validation},   {"eval", Role::holdout},
      {"evaluation", Role::holdout},  {"holdout", Role::holdout},  {"heldout", Role::holdout},
      {"unseen", Role::holdout},      {"test", Role::test},        {"testing", Role::test}};
  return roles.contains(word) ? roles.at(word) : Role::none;
}

bool is_filler(const std::string& word) {
  static const std::set<std::string> words{"set",        "sets",   "data",  "dataset", "split",
                                           "files",      "part",   "out",   "clips",   "samples",
                                           "recordings", "images", "audio", "csv",     "wav"};
  return words.contains(word);
}

// As in "testset" too.
Role role_in(const std::string& word) {
  for (size_t cut = 1; cut < word.size(); ++cut) {
    if (is_filler(word.substr(cut)) && role_of(word.substr(0, cut)) != Role::none)
      return role_of(word.substr(0, cut));
  }
  return role_of(word);
}

struct SideName {
  Role role = Role::none;
  std::string rest;       // the name without its side; empty if that leaves only fillers and numbers
  std::string subject;    // the other words, which the name of the other side has too
  bool is_plain = false;  // it says the side and nothing else
};

SideName parse_side(std::string_view name) {
  SideName found;
  bool has_number = false;
  for (const std::string_view part : parts_of_name(name)) {
    const std::string word = lower_case(part);
    const Role role = found.role == Role::none ? role_in(word) : Role::none;
    has_number |= is_number_part(word);
    if (role == Role::none && !is_filler(word) && !is_number_part(word)) found.subject += word + " ";
    if (role == Role::none) continue;
    found.role = role;
    const std::string_view before = name.substr(0, part.data() - name.data()),
                           after = name.substr(before.size() + part.size());
    constexpr std::string_view kSeparators = "_-. ";
    found.rest = before.empty()
                     ? std::string(after.substr(std::min(after.find_first_not_of(kSeparators), after.size())))
                     : std::string(before.substr(0, before.find_last_not_of(kSeparators) + 1)).append(after);
  }
  if (found.subject.empty()) found.rest.clear();
  found.is_plain = found.subject.empty() && !has_number;
  return found;
}

// The folders in one folder, or the files in one.
class Siblings {
 public:
  void add(const SideName& name) {
    has_others_ |= name.role == Role::none;
    if (name.role != Role::none) roles_[name.subject].insert(name.role);
  }

  // Beside bus/ and car/, with no test/, train/ is a label. So is stress_test/, with no stress_train/.
  std::optional<Side> side_of(const SideName& name, bool is_file) const {
    if (name.role == Role::none) return std::nullopt;
    const std::set<Role>& roles = roles_.at(name.subject);
    const bool has_pair = roles.contains(Role::train) && roles.size() > 1;
    const bool is_clear =
        name.is_plain && name.role != Role::holdout && (roles.contains(Role::test) || !has_others_);
    if (is_file ? !has_pair || has_others_ : !has_pair && !is_clear) return std::nullopt;
    return name.role == Role::test || (has_pair && name.role == *roles.rbegin()) ? Side::test : Side::train;
  }

 private:
  std::map<std::string, std::set<Role>> roles_;
  bool has_others_ = false;
};

}  // namespace

std::optional<Side> side_named(std::string_view name) {
  const SideName parsed = parse_side(name);
  if (parsed.role == Role::none || !parsed.is_plain) return std::nullopt;
  return parsed.role >= Role::holdout ? Side::test : Side::train;
}

std::vector<SidedPath> remove_side_names(const std::vector<fs::path>& paths) {
  std::map<fs::path, Siblings> folders_in, files_in;
  std::map<fs::path, SidedPath> sided_folders;
  for (const fs::path& path : paths) {
    const fs::path folder = without_archive_endings(path.parent_path());
    files_in[folder].add(parse_side(path.stem().string()));
    if (!sided_folders.try_emplace(folder).second) continue;
    fs::path parent;
    for (const fs::path& name : folder) {
      folders_in[parent].add(parse_side(name.string()));
      parent /= name;
    }
  }
  for (auto& [folder, sided] : sided_folders) {
    fs::path parent;
    for (const fs::path& name : folder) {
      const SideName parsed = parse_side(name.string());
      const std::optional<Side> side = folders_in[parent].side_of(parsed, false);
      if (!side || !parsed.rest.empty()) sided.rest /= side ? fs::path(parsed.rest) : name;
      sided.test |= side == Side::test;
      parent /= name;
    }
  }
  std::vector<SidedPath> sided;
  for (const fs::path& path : paths) {
    const fs::path folder = without_archive_endings(path.parent_path());
    SidedPath& result = sided.emplace_back(sided_folders[folder]);
    const SideName parsed = parse_side(path.stem().string());
    const std::optional<Side> side = files_in[folder].side_of(parsed, true);
    result.rest /=
        side && !parsed.rest.empty() ? fs::path(parsed.rest + path.extension().string()) : path.filename();
    result.test |= side == Side::test;
  }
  return sided;
}

}  // namespace motesmith
