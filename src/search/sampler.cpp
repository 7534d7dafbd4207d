#include "search/sampler.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"

namespace motesmith {
namespace {

// A repair can activate parameters, whose drawn values may need repair in turn.
constexpr int kRepairRounds = 8;
// A repair can also undo a mutation.
constexpr int kMutationAttempts = 16;
constexpr double kChanceOfAnotherChange = 0.45;
// Steps of many sizes serve both early exploration and final refinement.
constexpr double kShortestStep = 0.02, kLongestStep = 0.5;

}  // namespace

Sampler::Sampler(const Space& space) : space_(space), by_name_(space.parameters.size()) {
  for (const Parameter& parameter : space.parameters) axes_.emplace_back(parameter.domain);
  const auto name = [&](size_t i) -> const std::string& { return space.parameters[i].name; };
  std::iota(by_name_.begin(), by_name_.end(), 0);
  std::ranges::sort(by_name_, {}, name);
  ensure(std::ranges::adjacent_find(by_name_, {}, name) == by_name_.end(), "parameters' names differ");
}

Point Sampler::complete(Point requested, Random& random) const {
  settle(requested, random);
  for (int round = 0; space_.repair && round < kRepairRounds; ++round) {
    space_.repair(requested);
    if (settle(requested, random)) break;
  }
  return requested;
}

const Axis& Sampler::axis(const std::string& name) const {
  return axes_.at(std::ranges::find(space_.parameters, name, &Parameter::name) - space_.parameters.begin());
}

// This is Roberts's additive sequence, whose steps are powers of the root of x^(n + 1) = x + 1.
Point Sampler::spread(size_t index, uint64_t seed, Random& random) const {
  double root = 2;
  for (int round = 0; round < 40; ++round)
    root = std::pow(1 + root, 1 / static_cast<double>(axes_.size() + 1));
  Random shifts(seed);
  Point requested;
  double step = 1;
  for (size_t i = 0; i < axes_.size(); ++i) {
    step /= root;
    requested[space_.parameters[i].name] =
        axes_[i].quantile(std::fmod(shifts.uniform() + static_cast<double>(index) * step, 1));
  }
  return complete(std::move(requested), random);
}

Point Sampler::shifted(Point point, const Point& from, const Point& to, double share, Random& random) const {
  for (size_t i = 0; i < axes_.size(); ++i) {
    const std::string& name = space_.parameters[i].name;
    const auto value = point.find(name);
    const auto start = from.find(name), end = to.find(name);
    if (!axes_[i].ordered() || value == point.end() || start == from.end() || end == to.end()) continue;
    const double shift = share * (axes_[i].position(end->second) - axes_[i].position(start->second));
    if (shift != 0)
      value->second = axes_[i].at(std::clamp(axes_[i].position(value->second) + shift, 0.0, 1.0));
  }
  return complete(std::move(point), random);
}

Point Sampler::moved(Point point, const std::string& name, double shift, Random& random) const {
  point[name] = axis(name).moved(point.at(name), shift);
  return complete(std::move(point), random);
}

Point Sampler::mutate(const Point& point, Random& random, double reach) const {
  if (std::optional<Point> morphed = space_.morph ? space_.morph(point, random) : std::nullopt) {
    if (Point valid = complete(*std::move(morphed), random); valid != point) return valid;
  }
  std::vector<std::pair<const std::string*, const Axis*>> free;
  for (size_t i = 0; i < axes_.size(); ++i) {
    const std::string& name = space_.parameters[i].name;
    if (axes_[i].count() > 1 && point.contains(name)) free.emplace_back(&name, &axes_[i]);
  }
  for (int attempt = 0; !free.empty() && attempt < kMutationAttempts; ++attempt) {
    Point changed = point;
    do {
      const auto [name, axis] = free[random.below(free.size())];
      const double spread = kShortestStep * std::pow(kLongestStep / kShortestStep, random.uniform());
      changed[*name] = axis->step(point.at(*name), reach * spread, random);
    } while (random.uniform() < kChanceOfAnotherChange);
    changed = complete(std::move(changed), random);
    if (changed != point) return changed;
  }
  return complete(point, random);
}

std::optional<Point> Sampler::find(const std::function<bool(const Point&)>& wanted, int64_t limit,
                                   Random& random) const {
  Point partial;
  std::optional<Point> found;
  const std::function<void(size_t)> fill_from = [&](size_t i) {
    if (i == axes_.size()) {
      --limit;
      if (Point point = complete(partial, random); wanted(point)) found = std::move(point);
      return;
    }
    const Parameter& parameter = space_.parameters[i];
    const double count = axes_[i].count();
    if (std::isinf(count) || !is_active(parameter, partial)) return fill_from(i + 1);
    for (int64_t index = 0; static_cast<double>(index) < count && limit > 0 && !found; ++index) {
      partial[parameter.name] = axes_[i].value(index);
      fill_from(i + 1);
    }
    partial.erase(parameter.name);
  };
  fill_from(0);
  return found;
}

bool Sampler::settle(Point& point, Random& random) const {
  // One walk along both lists of names costs far less than a look-up for each.
  bool valid = true;
  std::vector<Point::iterator> entries(axes_.size(), point.end());
  auto next = by_name_.begin();
  for (auto entry = point.begin(); entry != point.end();) {
    const int order = next == by_name_.end() ? -1 : entry->first.compare(space_.parameters[*next].name);
    if (order < 0) {
      entry = point.erase(entry);
      valid = false;
    } else {
      if (order == 0) entries[*next] = entry++;
      ++next;
    }
  }

  for (size_t i = 0; i < axes_.size(); ++i) {
    const Parameter& parameter = space_.parameters[i];
    const bool present = entries[i] != point.end();
    if (!is_active(parameter, point)) {
      if (present) point.erase(entries[i]);
      valid &= !present;
      continue;
    }
    std::optional<ParamValue> value = present ? axes_[i].nearest(entries[i]->second) : std::nullopt;
    if (present && value == entries[i]->second) continue;
    if (!value && parameter.chance) value = axes_[i].nearest(random.uniform() < *parameter.chance);
    point[parameter.name] = value ? *std::move(value) : axes_[i].sample(random);
    valid = false;
  }
  return valid;
}

}  // namespace motesmith
