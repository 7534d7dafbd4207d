#include "study/differences.h"

#include <fmt/core.h>

#include "base/text.h"

namespace motesmith {
namespace {

constexpr size_t kMostDetails = 12;

// A fixed setting is stored as a choice of one, and a task file has just the value.
std::string as_written(const std::string& value) {
  constexpr std::string_view kOpening = "{ choices = [", kClosing = "] }";
  if (!value.starts_with(kOpening) || !value.ends_with(kClosing) || value.find(',') != std::string::npos)
    return value;
  return value.substr(kOpening.size(), value.size() - kOpening.size() - kClosing.size());
}

// Gives a sentence for each fact that differs, by the fact's name.
Facts changes_between(const Facts& before, const Facts& now, const char* absent) {
  Facts changes;
  for (const Facts* side : {&before, &now}) {
    for (const auto& [name, value] : *side) {
      const std::string was = before.contains(name) ? before.at(name) : absent,
                        is = now.contains(name) ? now.at(name) : absent;
      if (was != is)
        changes[name] = fmt::format("{} was {}, and is now {}", name, as_written(was), as_written(is));
    }
  }
  return changes;
}

// A study has these even if it has no identity details.
Facts outline_of_data(const ProgramSetup& setup) {
  return {{"the list of channels", join(setup.channels)},
          {"the list of labels", join(setup.labels)},
          {"the rate", setup.rate_hz > 0 ? fmt::format("{} Hz", setup.rate_hz) : "unknown"},
          {"the split", setup.split_method}};
}

}  // namespace

std::string differences(const Setup& before, IdentityDetails was, const Setup& now, IdentityDetails is) {
  if (before.program.has_value() != now.program.has_value())
    return fmt::format("\n    it was made by `motesmith {}`", before.program ? "search" : "tune");
  std::string text;
  for (const auto& [name, change] : changes_between(before.identity, now.identity, "not set")) {
    std::vector<std::string> lines;
    const auto add = [&](const Facts& first, const Facts& second) {
      for (const auto& entry : changes_between(first, second, "absent")) lines.push_back(entry.second);
    };
    if (name == kDataHash && before.program && now.program)
      add(outline_of_data(*before.program), outline_of_data(*now.program));
    if (was.contains(name) && is.contains(name)) add(was[name], is[name]);
    if (const size_t count = lines.size(); count > kMostDetails) {
      lines.resize(kMostDetails - 1);
      lines.push_back(fmt::format("and {} more", count - lines.size()));
    }
    text += "\n    " + change + (lines.empty() ? "" : ":\n      " + join(lines, "\n      "));
  }
  return text;
}

}  // namespace motesmith
