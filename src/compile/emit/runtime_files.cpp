#include "compile/emit/runtime_files.h"

#include <cctype>
#include <map>

#include "base/assets.h"
#include "base/text.h"

namespace motesmith {
namespace {

constexpr std::string_view kFolder = "runtime/";

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

bool starts_word(std::string_view text, size_t at, std::string_view prefix) {
  return text.substr(at).starts_with(prefix) && (at == 0 || !is_word_character(text[at - 1]));
}

// Returns the runtime's files by their bare names, since an export has no subfolders.
const std::map<std::string, std::string_view>& runtime() {
  static const auto files = [] {
    std::map<std::string, std::string_view> found;
    for (const auto& [path, text] : assets()) {
      if (path.starts_with(kFolder)) found.emplace(path.substr(path.rfind('/') + 1), text);
    }
    return found;
  }();
  return files;
}

void require_file(const std::string& file, std::set<std::string>& needed);

// A function is defined in the file of its name, and may have other versions for some instruction sets.
void require_function(const std::string& function, std::set<std::string>& needed) {
  for (const char* ending : {".c", "_dsp.c", "_m0.c", "_thumb2.c"}) require_file(function + ending, needed);
}

// A header declares much that a program never calls, so only its inline functions' calls count.
void require_file(const std::string& file, std::set<std::string>& needed) {
  if (!runtime().contains(file) || !needed.insert(file).second) return;
  const std::string_view text = runtime().at(file);
  for (size_t at = text.find("ms_"); at != std::string::npos; at = text.find("ms_", at + 1)) {
    if (!starts_word(text, at, "ms_")) continue;
    size_t end = at;
    while (is_word_character(text[end])) ++end;
    const std::string word(text.substr(at, end - at));
    const bool is_indented = text.substr(text.rfind('\n', at) + 1).starts_with("  ");
    if (text.substr(end).starts_with(".h\"")) require_file(word + ".h", needed);
    if (text[end] == '(' && is_indented) require_function(word, needed);
  }
}

}  // namespace

std::string renamed(std::string_view text, const std::string& name) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    if (starts_word(text, at, "ms_") || starts_word(text, at, "MS_")) {
      result += text[at] == 'm' ? name : upper_case(name);
      at += 2;
    }
    result += text[at];
  }
  return result;
}

std::vector<TextFile> runtime_files(const std::set<std::string>& kernels,
                                    const std::set<std::string>& headers, const std::string& name) {
  std::set<std::string> needed;
  for (const std::string& kernel : kernels) require_function(kernel, needed);
  for (const std::string& header : headers) require_file(header, needed);
  std::vector<TextFile> files;
  files.reserve(needed.size());
  for (const std::string& file : needed)
    files.push_back({renamed(file, name), renamed(runtime().at(file), name)});
  return files;
}

std::string header_of(const std::string& kernel) {
  for (const auto& [file, text] : runtime()) {
    if (file.ends_with(".h") && text.find("void " + kernel + "(") != std::string::npos) return file;
  }
  throw std::logic_error("no header declares " + kernel);
}

std::vector<std::string> runtime_file_names(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& [file, text] : runtime()) names.push_back(renamed(file, name));
  return names;
}

}  // namespace motesmith
