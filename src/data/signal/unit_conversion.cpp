#include "data/signal/unit_conversion.h"

#include <fmt/core.h>

#include <map>
#include <numbers>

#include "base/error.h"
#include "data/text/column_names.h"
#include "data/text/names.h"
#include "data/text/numbers.h"

namespace motesmith {
namespace {

// A reading is converted to the `base` unit by multiplying by `size` and adding `zero`.
struct Conversion {
  std::string_view base;
  double size = 1, zero = 0;
};

// `unit` is spelt as known_unit returns it.
Conversion conversion_of(const std::string& unit) {
  constexpr double kGravity = 9.80665, kRadian = 180 / std::numbers::pi;
  static const std::map<std::string, Conversion> conversions{
      {"g", {"m/s2", kGravity}}, {"mg", {"m/s2", kGravity / 1000}},
      {"cm/s2", {"m/s2", 0.01}}, {"rad/s", {"deg/s", kRadian}},
      {"mdps", {"deg/s", 1e-3}}, {"rpm", {"deg/s", 6}},
      {"rad", {"deg", kRadian}}, {"nt", {"ut", 1e-3}},
      {"mt", {"ut", 1e3}},       {"gauss", {"ut", 100}},
      {"mgauss", {"ut", 0.1}},   {"hpa", {"pa", 100}},
      {"kpa", {"pa", 1e3}},      {"bar", {"pa", 1e5}},
      {"mbar", {"pa", 100}},     {"psi", {"pa", 6894.757293168}},
      {"mv", {"v", 1e-3}},       {"uv", {"v", 1e-6}},
      {"ma", {"a", 1e-3}},       {"ua", {"a", 1e-6}},
      {"mw", {"w", 1e-3}},       {"cm", {"m", 0.01}},
      {"mm", {"m", 1e-3}},       {"ppb", {"ppm", 1e-3}},
      {"k", {"°c", 1, -273.15}}, {"°f", {"°c", 5.0 / 9, -160.0 / 9}},
      {"lsb", {"counts"}}};
  return conversions.contains(unit) ? conversions.at(unit) : Conversion{unit};
}

}  // namespace

std::vector<std::string> first_stated_units(const Dataset& data) {
  std::vector<std::string> units;
  for (size_t channel = 0; channel < data.channels.size(); ++channel) {
    std::string& unit = units.emplace_back(unit_in(data.channels[channel]));
    for (const Recording& recording : data.recordings) {
      if (unit.empty() && channel < recording.units.size()) unit = recording.units[channel];
    }
  }
  return units;
}

void convert_units(Dataset& data, const std::vector<std::string>& units, const std::string& owner) {
  const size_t width = data.channels.size();
  std::vector<std::string> converted;
  for (Recording& recording : data.recordings) {
    std::string change;
    for (size_t channel = 0; channel < std::min(recording.units.size(), units.size()); ++channel) {
      std::string& own = recording.units[channel];
      if (own.empty() || units[channel].empty() || own == units[channel]) continue;
      const Conversion from = conversion_of(own), to = conversion_of(units[channel]);
      if (from.base != to.base) {
        throw InputError(recording.name,
                         fmt::format("{} is in {}, but {} has it in {}", in_quotes(data.channels[channel]),
                                     own, owner, units[channel]),
                         "Convert the column, or leave it out with data.channels.");
      }
      const double offset = data.offsets.empty() ? 0 : data.offsets[channel];
      for (size_t at = channel; at < recording.samples.size(); at += width) {
        const double value =
            ((recording.samples[at] + offset) * from.size + from.zero - to.zero) / to.size - offset;
        if (!fits_a_float(value))
          throw InputError(recording.name, "its values are too large to convert",
                           "Correct or remove the file.");
        recording.samples[at] = static_cast<float>(value);
      }
      if (change.empty()) change = fmt::format("{} to {}", own, units[channel]);
      own = units[channel];
    }
    if (!change.empty()) converted.push_back(fmt::format("{} ({})", recording.name, change));
  }
  if (!converted.empty())
    data.warnings.push_back(fmt::format("converted to the units of {}: {}", owner, first_few(converted)));
}

}  // namespace motesmith
