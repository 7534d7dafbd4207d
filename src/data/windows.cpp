#include "data/windows.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/random.h"
#include "data/split/units.h"

namespace motesmith {
namespace {

double size_of(const UnitShares& unit) {
  double size = 0;
  for (const auto& [label, share] : unit.shares) size += share;
  return size;
}

struct Fold {
  std::vector<double> shares;  // The index is the label.
  double size = 0;
  int number = 0;  // Only the folds that got any units are numbered.

  // Measures how much of the unit's labels the fold already has.
  double overlap(const UnitShares& unit) const {
    double sum = 0;
    for (const auto& [label, share] : unit.shares) sum += share * shares[label];
    return sum;
  }
};

}  // namespace

std::vector<Window> cut_windows(std::span<const Segment> segments, WindowShape shape, Split split) {
  ensure(shape.length > 0 && shape.stride > 0, "a window has a length and a stride");
  std::vector<Window> windows;
  for (int index = 0; index < std::ssize(segments); ++index) {
    const Segment& segment = segments[index];
    if (segment.test != (split == Split::test)) continue;
    for (int offset = 0; offset + shape.length <= segment.rows; offset += shape.stride) {
      windows.push_back({index, offset});
    }
  }
  return windows;
}

// Consecutive blocks of time go to one fold. The other units are placed largest first, each in the fold that
// has least of its labels.
Folds assign_folds(const Dataset& data, const std::vector<Window>& windows, int folds, uint64_t seed) {
  LabelShares shares(data.labels.size());
  for (const Window& window : windows) {
    const Segment& segment = data.segments[window.segment];
    shares.add(segment.unit, segment.label, 1);
  }
  std::vector<UnitShares> units = shares.by_unit();
  if (units.size() < 2) {
    throw InputError("data", "too little training data to keep any for validation",
                     "Add recordings, or shorten data.window.");
  }
  Random(seed).shuffle(units);
  std::ranges::stable_sort(units, std::greater(), size_of);

  const std::map<int, double> places = block_positions(data);
  std::stable_partition(units.begin(), units.end(),
                        [&](const UnitShares& unit) { return places.contains(unit.unit); });
  std::vector<Fold> filling(std::clamp(folds, 2, static_cast<int>(units.size())),
                            {std::vector<double>(data.labels.size())});
  std::map<int, const Fold*> fold_of_unit;
  for (const UnitShares& unit : units) {
    Fold& fold =
        places.contains(unit.unit)
            ? filling[static_cast<size_t>(places.at(unit.unit) * static_cast<double>(filling.size()))]
            : *std::ranges::min_element(
                  filling, {}, [&](const Fold& one) { return std::pair(one.overlap(unit), one.size); });
    for (const auto& [label, share] : unit.shares) fold.shares[label] += share;
    fold.size += size_of(unit);
    fold_of_unit[unit.unit] = &fold;
  }
  Folds result;
  for (Fold& fold : filling) fold.number = fold.size > 0 ? result.count++ : -1;
  for (const Window& window : windows)
    result.of_window.push_back(fold_of_unit[data.segments[window.segment].unit]->number);
  return result;
}

}  // namespace motesmith
