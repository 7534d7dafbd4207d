#include "data/detect/sensors.h"

#include <algorithm>

#include "base/text.h"

namespace motesmith {
namespace {

std::string name_without_axis(std::string name, size_t axis_at) {
  name.erase(axis_at, 1);
  name = name.substr(0, name.find_first_of("(["));
  constexpr std::string_view kJoiners = " _-.";
  if (axis_at > 0 && axis_at < name.size() && name[axis_at] == name[axis_at - 1] &&
      kJoiners.find(name[axis_at]) != std::string::npos) {
    name.erase(axis_at, 1);
  }
  name.erase(0, name.find_first_not_of(kJoiners));
  name.erase(name.find_last_not_of(kJoiners) + 1);
  return name.empty() ? "xyz" : name;
}

}  // namespace

// A triad is three names that differ in one letter, which is x, y and z.
std::vector<Triad> find_triads(const std::vector<std::string>& channels) {
  std::vector<std::string> unused(channels.size());
  std::ranges::transform(channels, unused.begin(), lower_case);
  std::vector<Triad> triads;
  for (int x = 0; x < std::ssize(channels); ++x) {
    for (size_t at = unused[x].find('x'); at != std::string::npos; at = unused[x].find('x', at + 1)) {
      const auto channel_with = [&](char axis) {
        std::string name = unused[x];
        name[at] = axis;
        return static_cast<int>(std::ranges::find(unused, name) - unused.begin());
      };
      const std::array<int, 3> axes{x, channel_with('y'), channel_with('z')};
      if (std::ranges::max(axes) == std::ssize(channels)) continue;
      // With a w as well, they are a quaternion, which does not rotate as a vector does.
      if (channel_with('w') < std::ssize(channels)) continue;
      triads.push_back({axes, name_without_axis(channels[x], at)});
      for (const int channel : axes) unused[channel].clear();
    }
  }
  std::ranges::sort(triads, {}, [](const Triad& triad) { return std::ranges::min(triad.channels); });
  return triads;
}

}  // namespace motesmith
