#include "compile/emit/export_stamp.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "compile/emit/export_formats.h"

namespace motesmith {
namespace {

using Owner = Provenance::Owner;

constexpr std::string_view kStampStart = "Motesmith export of ", kStampHash = ", hash ";

Owner owner_by_name(std::string_view name, const std::string& model) {
  return name == model ? Owner::this_model : Owner::other_model;
}

// A file's name does not show its owner: imu_trees.c may be a kernel of the model imu, or the program of
// imu_trees.
Owner owner_of_unstamped(const fs::path& file, const std::string& text, const std::string& model) {
  if (has_banner(text)) {
    const std::string stem = file.stem().string();
    const bool is_program = text.find("#define " + upper_case(stem) + "_PROGRAM_HASH") != std::string::npos ||
                            text.find("Motesmith: the program's constants") != std::string::npos;
    if (is_program) return owner_by_name(stem, model);
    return std::ranges::count(possible_source_names(model), file.filename().string()) > 0 && stem != model
               ? Owner::this_model
               : Owner::other_model;
  }
  // The mark must directly follow the few characters that open a comment.
  const size_t mark = text.find(kOwnerMark);
  if (mark > std::string_view("<!-- ").size()) return Owner::user;
  const size_t name = mark + kOwnerMark.size();
  return owner_by_name(text.substr(name, text.find('.', name) - name), model);
}

}  // namespace

// Line ends are ignored, because Git may change them and an editor may add or remove the last one.
std::string stamp_hash(std::string text) {
  std::erase(text, '\r');
  text.erase(text.find_last_not_of('\n') + 1);
  return hash_digits(hash_text(text));
}

TextFile stamped(TextFile file, const std::string& model) {
  const fs::path ending = fs::path(file.name).extension();
  if (ending == ".tflite") return file;
  const std::string stamp = fmt::format("{}{}{}{}", kStampStart, model, kStampHash, stamp_hash(file.text));
  if (!file.text.ends_with('\n')) file.text += '\n';
  if (ending == ".c" || ending == ".h" || ending == ".ino") {
    file.text += "/* " + stamp + " */\n";
  } else {
    file.text += ending == ".md" ? "<!-- " + stamp + " -->\n" : "# " + stamp + "\n";
  }
  return file;
}

// An export never makes a link, so a link is the user's, wherever it leads. So is a file that cannot be read.
Provenance provenance_of(const fs::path& file, const std::string& model) try {
  if (!is_taken(file)) return {};
  if (!fs::is_regular_file(fs::symlink_status(file))) return {Owner::user};
  std::string text = read_file(file);
  if (file.extension() == ".tflite")
    return {text.find("Motesmith") != std::string::npos ? Owner::this_model : Owner::user};
  const size_t stamp = text.rfind(kStampStart), hash = text.find(kStampHash, stamp);
  if (hash == std::string::npos) return {owner_of_unstamped(file, text, model), Provenance::State::unknown};
  const size_t name = stamp + kStampStart.size(), line = text.rfind('\n', stamp) + 1;
  Provenance found{.owner = owner_by_name(text.substr(name, hash - name), model),
                   .hash = text.substr(hash + kStampHash.size(), hash_digits(0).size())};
  text.erase(line, std::min(text.find('\n', stamp), text.size()) - line);
  if (stamp_hash(text) != found.hash) found.state = Provenance::State::edited;
  return found;
} catch (const InputError&) {
  return {Owner::user};
}

}  // namespace motesmith
