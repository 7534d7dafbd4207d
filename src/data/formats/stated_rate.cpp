#include "data/formats/stated_rate.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "data/formats/csv.h"
#include "data/text/numbers.h"

namespace motesmith {
namespace {

constexpr std::array<std::string_view, 9> kRateLeads{
    "sample rate",        "sampling rate",    "samplerate", "sample_rate", "sampling_rate",
    "sampling frequency", "sample frequency", "data rate",  " at "};

constexpr std::array kSamplingWords{"sampled", "sampling", "recorded", "logged", "actigraph"};
constexpr std::array kOtherWords{"filter", "pass", "running", "driven"};

// Reads the text after a lead, such as " = 50.00 hz" or " (hz),50". Returns 0 if that is no rate.
double rate_after(std::string_view text, bool needs_unit) {
  constexpr std::string_view kMarks = " \t:=,;\"()[]_";
  const auto skip_marks = [&] { text.remove_prefix(std::min(text.find_first_not_of(kMarks), text.size())); };
  const auto take_unit = [&] {
    skip_marks();
    const double hz = text.starts_with("hz") ? 1 : text.starts_with("khz") ? 1e3 : 0;
    text.remove_prefix(hz == 0 ? 0 : text.find('z') + 1);
    skip_marks();
    return hz;
  };
  double unit = take_unit();
  std::string_view digits = text.substr(0, text.find_first_not_of("0123456789.,"));
  text.remove_prefix(digits.size());
  digits = digits.substr(0, digits.find_last_not_of(".,") + 1);
  // 1,000 could be a thousand or one.
  if (digits.size() >= 4 && digits[digits.size() - 4] == ',') return 0;
  if (unit == 0) unit = take_unit();
  // Any other word may be a unit, as in 20 ms.
  if (unit == 0 && !needs_unit && text.empty()) unit = 1;
  return unit * parse_number(digits).value_or(0);
}

}  // namespace

double rate_in_titles(std::string_view text, int lines) {
  std::set<double> rates;
  for (; lines > 0 && !text.empty(); --lines) {
    const std::string line = lower_case(take_line(text));
    for (const std::string_view lead : kRateLeads) {
      const size_t at = line.find(lead);
      // A motor runs and a filter cuts off at some frequency too.
      const bool is_vague = lead == kRateLeads.back();
      const auto comes_before = [&](const char* word) { return line.rfind(word, at) != std::string::npos; };
      if (at == std::string::npos || (is_vague && (std::ranges::none_of(kSamplingWords, comes_before) ||
                                                   std::ranges::any_of(kOtherWords, comes_before))))
        continue;
      rates.insert(rate_after(std::string_view(line).substr(at + lead.size()), is_vague));
    }
  }
  std::erase_if(rates, [](double hz) { return !(hz > 1e-6 && hz < 1e9); });
  return rates.size() == 1 ? *rates.begin() : 0;
}

}  // namespace motesmith
