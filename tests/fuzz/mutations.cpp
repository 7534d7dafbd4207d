// Changing single bytes mostly breaks the syntax, and seldom makes the extreme numbers on which checks fail.
#include <nlohmann/json.hpp>

#include "base/input_limits.h"
#include "base/random.h"
#include "fuzz/targets.h"

namespace motesmith::fuzz {
namespace {

using nlohmann::json;

void add_numbers_and_lists(json& value, std::vector<json*>& found) {
  if (value.is_number() || value.is_array()) found.push_back(&value);
  if (!value.is_structured()) return;
  for (json& item : value) add_numbers_and_lists(item, found);
}

}  // namespace

std::string with_a_number_changed(std::string text, uint64_t seed) {
  constexpr std::array kNumbers{
      "0",          "-1",   "1e-320", "1e-9",   "65536", "99999999", "2147483647",
      "4294967296", "1e18", "1e308",  "-1e308", "1e999", "nan",      "9223372036854775807"};
  Random random(seed);
  const size_t digit = text.find_first_of("0123456789", random.below(static_cast<int>(text.size()) + 1));
  if (digit == std::string::npos) return "";
  const size_t first = text.find_last_not_of("0123456789.", digit) + 1;
  return text.replace(first, text.find_first_not_of("0123456789.", digit) - first,
                      kNumbers[random.below(kNumbers.size())]);
}

std::string with_a_value_changed(std::string_view cbor, uint64_t seed) {
  if (cbor_nesting(cbor) > kMostDocumentNesting) return "";
  json document;
  try {
    document = json::from_cbor(cbor);
  } catch (const json::exception&) {
    return "";
  }
  std::vector<json*> places;
  add_numbers_and_lists(document, places);
  if (places.empty()) return "";
  Random random(seed);
  json& place = *places[random.below(static_cast<int>(places.size()))];
  constexpr std::array kNumbers{INT32_MIN, -1, 0, 0, 1, 2, 3, 1 << 16, 1 << 25, 1 << 30, INT32_MAX};
  const int number = kNumbers[random.below(kNumbers.size())];
  if (!place.is_array()) {
    place = place.is_number_float() ? json(1.0 * number) : json(number);
  } else if (place.empty() || random.below(3) == 0) {
    place.push_back(number);
  } else {
    place.erase(place.size() - 1);
  }
  std::string changed;
  json::to_cbor(document, changed);
  return changed;
}

}  // namespace motesmith::fuzz
