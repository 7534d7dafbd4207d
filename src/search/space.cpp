#include "search/space.h"

#include <fmt/core.h>

#include <algorithm>

#include "search/sampler.h"

namespace motesmith {
namespace {

constexpr double kShrinkingStep = 1.0 / 16;
// A repair may undo a step.
constexpr size_t kMostShrinkingSteps = 1000;

std::optional<Point> with_largest_lowered(const Space& space, const Sampler& sampler, const Point& point) {
  std::multimap<double, std::string, std::greater<>> by_size;
  for (const std::string& name : space.sizes) {
    if (point.contains(name)) by_size.emplace(sampler.axis(name).position(point.at(name)), name);
  }
  for (const auto& [position, name] : by_size) {
    Random random(0);
    Point lowered = sampler.moved(point, name, -kShrinkingStep, random);
    if (lowered != point) return lowered;
  }
  return std::nullopt;
}

}  // namespace

Point largest_within(const Space& space, const Point& point,
                     const std::function<bool(const Point&)>& within) {
  if (within(point)) return point;
  const Sampler sampler(space);
  std::vector<Point> way{point};
  while (way.size() < kMostShrinkingSteps) {
    std::optional<Point> next = space.shrink ? space.shrink(space, way.back()) : std::nullopt;
    if (!next) next = with_largest_lowered(space, sampler, way.back());
    if (!next) break;
    way.push_back(*std::move(next));
  }
  return *std::partition_point(way.begin(), way.end() - 1, std::not_fn(within));
}

Point Space::sample(Random& random) const { return Sampler(*this).complete({}, random); }

Point Space::mutate(const Point& point, Random& random) const { return Sampler(*this).mutate(point, random); }

Point Space::complete(const Point& requested, Random& random) const {
  return Sampler(*this).complete(requested, random);
}

std::string to_string(const ParamValue& value) {
  if (const auto* real = std::get_if<double>(&value)) return fmt::format("{:g}", *real);
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

}  // namespace motesmith
