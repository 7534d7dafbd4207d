#include "data/split/split_names.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "data/io/archive.h"
#include "data/text/name_words.h"

namespace motesmith {
namespace {

// A later role has a stronger claim to be the test data.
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

// The word may be joined to another, as in "testset".
Role role_in(const std::string& word) {
  for (size_t cut = 1; cut < word.size(); ++cut) {
    if (is_filler(word.substr(cut)) && role_of(word.substr(0, cut)) != Role::none)
      return role_of(word.substr(0, cut));
  }
  return role_of(word);
}

struct SplitName {
  Role role = Role::none;
  std::string rest;       // This is the name without its split, or empty if only fillers and numbers remain.
  std::string subject;    // These are the other words, which the other split's name shares.
  bool is_plain = false;  // True if the name gives the split and nothing else.
};

SplitName find_split_word(std::string_view name) {
  SplitName found;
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

// The names of the subfolders of one folder, or of its files.
class Siblings {
 public:
  void add(const SplitName& name) {
    has_others_ |= name.role == Role::none;
    if (name.role != Role::none) roles_[name.subject].insert(name.role);
  }

  // A name is a split only if its counterpart is there. Beside bus/ and car/, train/ is a label, and so is
  // stress_test/ without stress_train/.
  std::optional<Split> split_of(const SplitName& name, bool is_file) const {
    if (name.role == Role::none) return std::nullopt;
    const std::set<Role>& roles = roles_.at(name.subject);
    const bool has_pair = roles.contains(Role::train) && roles.size() > 1;
    const bool is_clear =
        name.is_plain && name.role != Role::holdout && (roles.contains(Role::test) || !has_others_);
    if (is_file ? !has_pair || has_others_ : !has_pair && !is_clear) return std::nullopt;
    return name.role == Role::test || (has_pair && name.role == *roles.rbegin()) ? Split::test : Split::train;
  }

 private:
  std::map<std::string, std::set<Role>> roles_;
  bool has_others_ = false;
};

}  // namespace

std::optional<Split> parse_split_name(std::string_view name) {
  const SplitName parsed = find_split_word(name);
  if (parsed.role == Role::none || !parsed.is_plain) return std::nullopt;
  return parsed.role >= Role::holdout ? Split::test : Split::train;
}

std::vector<SplitPath> strip_split_names(const std::vector<fs::path>& paths) {
  std::map<fs::path, Siblings> folders_in, files_in;
  std::map<fs::path, SplitPath> stripped_folders;
  for (const fs::path& path : paths) {
    const fs::path folder = without_archive_endings(path.parent_path());
    files_in[folder].add(find_split_word(path.stem().string()));
    if (!stripped_folders.try_emplace(folder).second) continue;
    fs::path parent;
    for (const fs::path& name : folder) {
      folders_in[parent].add(find_split_word(name.string()));
      parent /= name;
    }
  }
  for (auto& [folder, stripped] : stripped_folders) {
    fs::path parent;
    for (const fs::path& name : folder) {
      const SplitName parsed = find_split_word(name.string());
      const std::optional<Split> split = folders_in[parent].split_of(parsed, false);
      if (!split || !parsed.rest.empty()) stripped.rest /= split ? fs::path(parsed.rest) : name;
      stripped.test |= split == Split::test;
      parent /= name;
    }
  }
  std::vector<SplitPath> stripped;
  for (const fs::path& path : paths) {
    const fs::path folder = without_archive_endings(path.parent_path());
    SplitPath& result = stripped.emplace_back(stripped_folders[folder]);
    const SplitName parsed = find_split_word(path.stem().string());
    const std::optional<Split> split = files_in[folder].split_of(parsed, true);
    result.rest /=
        split && !parsed.rest.empty() ? fs::path(parsed.rest + path.extension().string()) : path.filename();
    result.test |= split == Split::test;
  }
  return stripped;
}

}  // namespace motesmith
