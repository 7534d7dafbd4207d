#include "data/formats/json_file.h"

#include <fmt/core.h>

#include <cmath>

#include "base/error.h"
#include "base/input_limits.h"
#include "data/formats/csv.h"
#include "data/io/storage.h"
#include "data/text/column_names.h"
#include "data/text/names.h"
#include "data/text/numbers.h"

namespace motesmith {
namespace {

// A document takes several times its size in memory.
constexpr size_t kLargestDocumentBytes = 500'000'000;
constexpr const char* kSaveAgain = "Export or copy the file again. A missing value is null, and not NaN.";

// Strips the error code and the place from the start of the library's message.
std::string cause_of(const Document::exception& error) {
  const std::string_view text = error.what();
  const size_t dash = text.find(" - ");
  return std::string(text.substr(dash == std::string::npos ? text.find("] ") + 2 : dash + 3, 200));
}

Document parse_text(std::string_view text, const std::string& path, size_t first_line) try {
  return Document::parse(text, nullptr, true, true);
} catch (const Document::parse_error& error) {
  const size_t line = first_line + std::ranges::count(text.substr(0, error.byte - 1), '\n');
  throw InputError(fmt::format("{}:{}", path, line), "not JSON: " + cause_of(error), kSaveAgain);
}

}  // namespace

Document read_document(const fs::path& path) try {
  const std::string bytes = read_data(path), extension = extension_of(path);
  if (bytes.size() > kLargestDocumentBytes)
    throw InputError(path.string(), "the file is larger than 500 MB", "Cut it up, or save it as CSV.");
  check_nesting(extension == ".cbor" ? cbor_nesting(bytes) : json_nesting(bytes), path.string(), kSaveAgain);
  // Devices leave the rest of their last block of flash after the document.
  if (extension == ".cbor")
    return Document::from_cbor(bytes, false, true, Document::cbor_tag_handler_t::ignore);
  if (extension != ".jsonl") return parse_text(bytes, path.string(), 1);
  Document rows = Document::array();
  size_t line_number = 0;
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::string_view line = trimmed(take_line(rest));
    ++line_number;
    if (!line.empty()) rows.push_back(parse_text(line, path.string(), line_number));
  }
  return rows;
} catch (const Document::exception& error) {
  throw InputError(path.string(), "cannot read it: " + cause_of(error), kSaveAgain);
}

const Document& member(const Document& object, std::string_view name) {
  static const Document none;
  if (!object.is_object()) return none;
  const auto& members = object.get_ref<const Document::object_t&>();
  for (const auto& [key, value] : members) {
    if (key == name) return value;
  }
  for (const auto& [key, value] : members) {
    if (find_name({key}, std::string(name))) return value;
  }
  return none;
}

double number_in(const Document& value) {
  if (value.is_number()) return value.get<double>();
  return value.is_string() ? parse_number(trimmed(value.get_ref<const std::string&>())).value_or(NAN) : NAN;
}

std::string text_in(const Document& value) {
  if (value.is_string()) return std::string(trimmed(value.get_ref<const std::string&>()));
  return value.is_number() || value.is_boolean() ? value.dump() : "";
}

}  // namespace motesmith
