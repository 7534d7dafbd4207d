#include "trials/command_files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <utility>

#include "base/error.h"
#include "base/hash.h"
#include "study/study.h"

namespace motesmith {
namespace {

constexpr std::string_view kFileHash = "a hash of the file ";

bool is_plain_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

bool lies_under(const fs::path& path, std::initializer_list<std::string_view> folders) {
  return std::ranges::any_of(folders,
                             [&](std::string_view folder) { return path.string().starts_with(folder); });
}

bool has_shebang(const fs::path& file) {
  std::ifstream stream(file);
  return stream.get() == '#' && stream.get() == '!';
}

bool is_program(const fs::path& file) {
  constexpr std::array kEndings{".py", ".sh", ".R", ".r", ".jl", ".js", ".m", ".pl", ".rb", ".lua"};
  return has_shebang(file) || std::ranges::count(kEndings, file.extension().string()) > 0;
}

// It reads the file in pieces, since a command may name a whole data set.
std::string file_hash(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string piece(1 << 20, '\0');
  uint64_t hash = 0;
  while (stream.read(piece.data(), std::ssize(piece)).gcount() > 0)
    hash = hash_text(std::string_view(piece).substr(0, stream.gcount()), hash);
  return hash_digits(hash);
}

// The path of the command's program. It is empty if that is not found or is the system's, since an update of
// Python is no reason to lose a study.
fs::path own_program(const std::string& name, const fs::path& folder) {
  fs::path program = folder / name;
  if (name.find('/') == std::string::npos) {
    const char* path = std::getenv("PATH");
    std::istringstream folders(path ? path : "");
    program.clear();
    for (std::string next; program.empty() && std::getline(folders, next, ':');) {
      const fs::path found = folder / next / name;
      if (is_plain_file(found) && access(found.c_str(), X_OK) == 0) program = found;
    }
  }
  std::error_code error;
  const fs::path target = fs::canonical(program, error);
  return lies_under(target, {"/usr/bin/", "/usr/lib", "/usr/sbin/", "/bin/", "/sbin/", "/nix/"}) ? fs::path()
                                                                                                 : program;
}

// An argument may be a name, or hold some: "--config=a.yaml", "python train.py" for a shell, "-m a.train".
void add_named_files(const std::vector<std::string>& command, const fs::path& folder,
                     std::map<std::string, fs::path>& files) {
  const auto add = [&](const std::string& name, const fs::path& path) {
    if (is_plain_file(path) &&
        !lies_under(path, {"/dev/std", "/dev/fd/", "/proc/", "/sys/", "/usr/bin/", "/bin/"}))
      files.emplace(name, path);
  };
  if (command.empty()) return;
  add(command[0], own_program(command[0], folder));
  std::string before;
  for (std::string argument : std::span(command).subspan(1)) {
    for (const std::string& name : {argument, argument.substr(argument.find('=') + 1)})
      add(name, folder / name);
    std::ranges::replace_if(
        argument, [](char c) { return std::string_view("=,;&|<>()'\"").find(c) != std::string_view::npos; },
        ' ');
    std::istringstream words(argument);
    for (std::string word; words >> word; before = word) {
      add(word, folder / word);
      if (before != "-m") continue;
      std::ranges::replace(word, '.', '/');
      for (const char* ending : {".py", "/__main__.py"}) add(word + ending, folder / (word + ending));
    }
  }
}

fs::file_time_type write_time(const fs::path& file) {
  std::error_code error;
  return fs::last_write_time(file, error);
}

// Nothing unless the folder has a study with trials. Study::resume explains what is wrong with any other.
std::optional<Facts> stored_identity(const fs::path& run) try {
  const Study study = Study::open(run);
  return study.trials().empty() ? std::nullopt : std::optional(study.setup().identity);
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

CommandFiles::CommandFiles(const Tuning& tuning, const std::vector<std::string>& command, const fs::path& run)
    : list_(run / "command_outputs.txt") {
  add_named_files(command, {}, files_);
  add_named_files(tuning.check, tuning.folder, files_);
  std::ifstream list(list_);
  for (std::string name; std::getline(list, name);) outputs_.insert(name);
  if (const std::optional<Facts> stored = stored_identity(run)) {
    check_against(*stored, run);
  } else {
    for (const auto& [name, file] : files_) hashes_[std::string(kFileHash) + name] = file_hash(file);
  }
  for (const auto& [name, file] : files_) {
    if (hashes_.contains(std::string(kFileHash) + name) && !is_program(file))
      write_times_[name] = write_time(file);
  }
}

// A file that the study has no hash of did not exist when it began, so the command made it.
void CommandFiles::check_against(const Facts& stored, const fs::path& run) {
  for (const auto& [key, hash] : stored) {
    if (!key.starts_with(kFileHash)) continue;
    hashes_[key] = hash;
    const std::string name = key.substr(kFileHash.size());
    if (!files_.contains(name) || outputs_.contains(name) || file_hash(files_.at(name)) == hash) continue;
    throw InputError(
        name,
        fmt::format("it has changed since the study in {} began, so the stored scores may no longer hold",
                    run.string()),
        fmt::format(
            "Restore it, or give another folder as --out, with --start-from {} to learn from those trials.",
            run.string()));
  }
}

void CommandFiles::note_outputs() {
  const std::lock_guard lock(mutex_);
  const size_t known = outputs_.size();
  // A command writes its outputs from its first trial on, so a later change is someone's edit.
  for (const auto& [name, time] : std::exchange(write_times_, {})) {
    if (write_time(files_.at(name)) != time) outputs_.insert(name);
  }
  if (outputs_.size() == known) return;
  std::string text;
  for (const std::string& name : outputs_) text += name + '\n';
  write_file(list_, text);
}

}  // namespace motesmith
