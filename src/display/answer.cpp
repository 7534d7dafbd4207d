#include "display/answer.h"

#include "base/text.h"

namespace motesmith {

api::Answer answer(const Json& fields, std::string_view text, const std::vector<std::string>& warnings) {
  constexpr int kJsonVersion = 1;
  Json object{{"version", kJsonVersion}};
  object.update(fields);
  // A file's name may have bytes that are not UTF-8.
  api::Answer result{object.dump(-1, ' ', false, Json::error_handler_t::replace), printable_lines(text)};
  for (const std::string& warning : warnings) result.warnings.push_back(printable_lines(warning));
  return result;
}

}  // namespace motesmith
