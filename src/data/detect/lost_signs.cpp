#include "data/detect/lost_signs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "base/toml_table.h"
#include "data/text/column_names.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

std::optional<int> stated_bits(const std::string& channel, const DataOptions& options) {
  for (const auto& [given, bits] : options.signed_bits) {
    if (find_name({channel}, given)) return bits;
  }
  return std::nullopt;
}

// Returns the usual width of which the channel's counts reach the top, or 0.
int filled_width(const Dataset& data, size_t channel) {
  float most = 0;
  for (const Recording& recording : data.recordings) {
    for (size_t at = channel; at < recording.samples.size(); at += data.channels.size()) {
      const float count = recording.samples[at];
      if (count < 0 || count != std::floor(count)) return 0;
      most = std::max(most, count);
    }
  }
  for (const int bits : {8, 10, 12, 14, 16, 24, 32}) {
    // A float rounds the largest counts of 32 bits up.
    const double range = std::ldexp(1.0, bits);
    if (most < range || (bits == 32 && most == range)) return most >= 0.9 * range ? bits : 0;
  }
  return 0;
}

// True if the counts are much smoother as signed ones. A counter wraps only one way, and a marker for a
// missing value is a single number.
bool are_signed(const Dataset& data, size_t channel, double range) {
  constexpr int kFewest = 4;
  double unsigned_steps = 0, signed_steps = 0;
  int rises = 0, falls = 0;
  std::set<float> negatives;
  const size_t width = data.channels.size();
  for (const Recording& recording : data.recordings) {
    for (size_t at = channel + width; at < recording.samples.size(); at += width) {
      const double last = std::min<double>(recording.samples[at - width], range - 1),
                   count = std::min<double>(recording.samples[at], range - 1);
      unsigned_steps += std::abs(count - last);
      signed_steps += std::abs(with_sign(count, range) - with_sign(last, range));
      rises += count - last > range / 2;
      falls += last - count > range / 2;
      if (2 * count >= range && negatives.size() < kFewest) negatives.insert(recording.samples[at]);
    }
  }
  return std::min(rises, falls) > 1 && negatives.size() == kFewest && 2 * signed_steps < unsigned_steps;
}

void check_width(const Dataset& data, size_t channel, int bits, const DataOptions& options) {
  for (const Recording& recording : data.recordings) {
    for (size_t at = channel; at < recording.samples.size(); at += data.channels.size()) {
      if (std::abs(recording.samples[at]) < std::ldexp(1.0, bits)) continue;
      throw InputError(
          options.place("data.signed_bits"),
          fmt::format("{} reaches {:.0f} in {}, which does not fit in {} bits",
                      in_quotes(data.channels[channel]), recording.samples[at], recording.name, bits),
          "Give the width of the variable that the firmware printed.");
    }
  }
}

}  // namespace

double signed_range_of(const std::string& channel, const DataOptions& options) {
  const int bits = stated_bits(channel, options).value_or(0);
  return bits == 0 ? 0 : std::ldexp(1.0, bits);
}

void refuse_lost_signs(const Dataset& data, const DataOptions& options) {
  for (const auto& [name, bits] : options.signed_bits) {
    const std::optional<int> channel = find_name(data.channels, name);
    if (!channel)
      throw InputError(options.place("data.signed_bits"), "no channel is called " + in_quotes(name),
                       suggest(name, data.channels));
    if (bits > 0) check_width(data, *channel, bits, options);
  }
  std::vector<std::string> names, settings;
  for (size_t channel = 0; data.medium == Medium::signal && channel < data.channels.size(); ++channel) {
    const std::string& name = data.channels[channel];
    const int bits = stated_bits(name, options) ? 0 : filled_width(data, channel);
    if (bits == 0 || !are_signed(data, channel, std::ldexp(1.0, bits))) continue;
    names.push_back(in_quotes(name));
    settings.push_back(fmt::format("{} = {}", to_toml_string(name), bits));
  }
  if (names.empty()) return;
  throw InputError(options.path.string(),
                   fmt::format("the counts of {} jump between the ends of their range, as signed ones do "
                               "that were saved as unsigned",
                               first_few(names)),
                   fmt::format("To give them their sign, set data.signed_bits = {{ {} }}. If one is really "
                               "unsigned, give it 0 there.",
                               join(settings)));
}

}  // namespace motesmith
