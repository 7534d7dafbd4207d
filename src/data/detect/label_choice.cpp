#include "data/detect/label_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "data/text/column_names.h"
#include "data/text/name_words.h"
#include "data/text/names.h"
#include "data/text/numbers.h"

namespace motesmith {
namespace {

bool names_an_id(const std::string& heading) { return parse_column_name(heading).word.ends_with("id"); }

}  // namespace

void LabelChoice::add(const Source& source, const std::string& heading, const std::string& value) {
  if (is_column_certain_ || value.empty()) return;
  const std::optional<double> number = parse_number(value);
  const std::vector<std::string> words = plain_parts(source.path_label);
  const bool names_owner = !words.empty() && (is_person_word(words[0]) || is_source_word(words[0]));
  is_column_certain_ = !number || !std::isfinite(*number) ||
                       !(source.is_in_label_folder || names_an_id(heading)) || names_owner ||
                       heading.empty() || parse_column_name(heading).word == "label";
  heading_ = heading;
  if (is_column_certain_) return;
  pairs_.emplace(source.path_label, *number);
  recordings_.insert(source.name);
  of_recordings_.emplace(source.name, *number);
}

bool LabelChoice::are_folders_the_labels(const DataOptions& options) const {
  std::set<std::string> folders;
  std::set<double> values;
  for (const auto& [folder, value] : pairs_) {
    folders.insert(folder);
    values.insert(value);
  }
  if (is_column_certain_ || folders.size() < 2) return false;
  // An id that is constant in each recording may number the takes, so labels in the paths come first.
  if (names_an_id(heading_))
    return of_recordings_.size() == recordings_.size() && folders.size() < recordings_.size();
  constexpr double kLargestCode = 255;
  const bool are_codes = values.size() > 1 && std::ranges::all_of(values, [](double value) {
                           return value == std::floor(value) && value >= -1 && value <= kLargestCode;
                         });
  const bool is_target = parse_column_name(heading_).word == "target";
  const bool do_agree = pairs_.size() == folders.size() && pairs_.size() == values.size();
  if (are_codes && (do_agree || !is_target)) return false;
  if (!are_codes && (do_agree || is_target || values.size() == 1)) return true;
  throw InputError(options.path.string(),
                   fmt::format("the labels could be the folders, such as {}, or the numbers in the column {}",
                               in_quotes(*folders.begin()), in_quotes(heading_)),
                   "For the folders, set data.files = \"{label}/*\". For the column, set data.files = "
                   "\"{group}/*\", or call it label.");
}

}  // namespace motesmith
