#include "compile/memory/memory_plan.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "base/error.h"
#include "base/random.h"
#include "compile/memory/lifetimes.h"

namespace motesmith {
namespace {

// A group has blocks whose offsets are relative to one another.
using Group = std::vector<Block>;

int start_of(const Group& group) { return std::ranges::min(group, {}, &Block::offset).offset; }

int end_of(const Group& group) {
  int end = 0;
  for (const Block& block : group) end = std::max(end, block.offset + block.bytes);
  return end;
}

// Joins buffers as the steps' overlays allow, and removes the copies that this makes needless.
class Grouping {
 public:
  explicit Grouping(Routine& routine) : routine_(routine) {
    for (const auto& [buffer, block] : live_blocks(routine)) {
      group_of_[buffer] = groups_.size();
      groups_.push_back({block});
    }
    std::vector<Step> kept;
    // A buffer that has been read, or written other than by a whole copy, cannot be written any earlier.
    std::vector<bool> frozen(routine.buffers.size());
    for (int index = 0; index < std::ssize(routine.steps); ++index) {
      const Step& step = routine.steps[index];
      const bool joined = std::ranges::any_of(step.overlays, [&](const Step::Overlay& overlay) {
        return !frozen[overlay.to.buffer] && join(step, overlay, index);
      });
      const bool is_copy = only_copies(step);
      for (const int buffer : buffers_of(step)) {
        if (!is_copy || buffer != step.overlays[0].to.buffer || !step.overlays[0].to.walks.empty())
          frozen[buffer] = true;
      }
      if (!joined || !is_copy) kept.push_back(step);
    }
    routine.steps = std::move(kept);
  }

  std::vector<Group> groups() && {
    std::erase_if(groups_, [](const Group& group) { return group.empty(); });
    return std::move(groups_);
  }

 private:
  const Block& block(int buffer) const {
    return *std::ranges::find(groups_[group_of_.at(buffer)], buffer, &Block::buffer);
  }

  bool join(const Step& step, const Step::Overlay& overlay, int index) {
    const auto& [from, to, bytes, is_copy] = overlay;
    if (!group_of_.contains(from.buffer) || !group_of_.contains(to.buffer) ||
        group_of_.at(from.buffer) == group_of_.at(to.buffer)) {
      return false;
    }
    const bool is_whole = from.walks.empty() && bytes == routine_.buffers[from.buffer].type.bytes();
    if (!is_whole || !to.walks.empty() || to.offset % 4 != 0 || block(from.buffer).last != index ||
        std::ranges::count(buffers_of(step), from.buffer) != 1) {
      return false;
    }
    const size_t target = group_of_.at(to.buffer);
    Group& moved = groups_[group_of_.at(from.buffer)];
    const int shift = block(to.buffer).offset + to.offset - block(from.buffer).offset;
    for (const Block& mine : moved) {
      for (const Block& other : groups_[target]) {
        if (mine.meets(other, shift) && (mine.buffer != from.buffer || other.buffer != to.buffer))
          return false;
      }
    }
    for (Block member : moved) {
      member.offset += shift;
      group_of_[member.buffer] = target;
      groups_[target].push_back(member);
    }
    moved.clear();
    return true;
  }

  const Routine& routine_;
  std::vector<Group> groups_;
  std::map<int, size_t> group_of_;
};

// Returns how many bytes earlier than necessary the result starts, or nothing if it may not overlap this
// input.
std::optional<int> spare_lead(const Block& result, const Block& input) {
  if (result.overlap.input != input.buffer) return std::nullopt;
  return input.offset + result.overlap.input_offset - result.offset - result.overlap.lead;
}

// Returns the least move upward that ends a collision between two blocks.
int move_to_clear(Block mine, const Block& other) {
  const int start = mine.offset, past = other.offset + other.bytes;
  while (mine.meets(other, 0)) {
    const std::optional<int> as_input = spare_lead(other, mine),
                             spare = as_input ? as_input : spare_lead(mine, other);
    const auto& overlap = (as_input ? other : mine).overlap;
    if (spare >= 0 && (*spare + overlap.lead) % overlap.period == 0) break;
    const int step = spare >= 0 ? 4 : as_input ? (3 - *as_input) & ~3 : past - mine.offset;
    mine.offset = std::min(mine.offset + step, past);
  }
  return mine.offset - start;
}

void move(Group& group, int bytes) {
  for (Block& block : group) block.offset += bytes;
}

// Places each group in turn at the lowest free offset, and stops once one ends past `limit`.
Group placed_in_order(std::vector<Group>& groups, Group placed, int limit = INT_MAX) {
  std::vector<std::pair<const Block*, const Block*>> neighbours;
  for (Group& group : groups) {
    move(group, -start_of(group));
    neighbours.clear();
    for (const Block& mine : group) {
      for (const Block& other : placed) {
        if (mine.lives_with(other)) neighbours.emplace_back(&mine, &other);
      }
    }
    for (bool moved = true; moved;) {
      moved = false;
      for (const auto& [mine, other] : neighbours) {
        const int bytes = move_to_clear(*mine, *other);
        if (bytes > 0) move(group, bytes);
        moved = moved || bytes > 0;
      }
    }
    placed.insert(placed.end(), group.begin(), group.end());
    if (end_of(group) > limit) break;
  }
  return placed;
}

// No plan can be smaller than what is in use at one step.
int lower_bound_of(const std::vector<Group>& groups) {
  std::map<int, Block> blocks;
  for (const Group& group : groups) {
    for (const Block& block : group) blocks[block.buffer] = block;
  }
  int bound = 0;
  for (const auto& [buffer, born] : blocks) {
    int bytes = 0;
    for (const Group& group : groups) {
      int largest = 0;
      for (const Block& block : group) {
        if (block.first <= born.first && born.first <= block.last) largest = std::max(largest, block.bytes);
        const auto input = blocks.find(block.overlap.input);
        if (block.first == born.first && input != blocks.end())
          bytes -= std::clamp(block.bytes + block.overlap.input_offset - block.overlap.lead, 0,
                              input->second.bytes);
      }
      bytes += largest;
    }
    bound = std::max(bound, bytes);
  }
  return bound;
}

Group best_placement(std::vector<Group> groups, const Group& pinned) {
  // One placement costs the square of the number of groups, so the number of tries is the effort divided by
  // that.
  constexpr size_t kEffort = 2'000'000, kMostTries = 1000;
  const double good_enough = lower_bound_of(groups) * 1.01 + 8;
  std::ranges::stable_sort(groups, std::greater(),
                           [](const Group& group) { return end_of(group) - start_of(group); });
  Group best = placed_in_order(groups, pinned);
  const auto try_order = [&](std::vector<Group> order) {
    Group placed = placed_in_order(order, pinned, end_of(best));
    if (end_of(placed) > end_of(best)) return;
    best = std::move(placed);
    groups = std::move(order);
  };
  // Each result of a chain of overlaps lies below its input, so such a chain is best placed from its end.
  std::vector<Group> latest_first = groups;
  std::ranges::stable_sort(latest_first, std::greater(), [](const Group& group) {
    return std::ranges::min(group, {}, &Block::first).first;
  });
  if (end_of(best) > good_enough) try_order(latest_first);
  Random random(0);
  for (size_t tries = std::min(kMostTries, kEffort / (groups.size() * groups.size() + 1));
       tries > 0 && groups.size() > 1 && end_of(best) > good_enough; --tries) {
    std::vector<Group> order = groups;
    // The largest groups come first and matter most, so early places are drawn more often.
    const auto any = [&] { return order.begin() + random.below(random.below(order.size()) + 1); };
    const auto promoted = random.below(2) == 0 ? std::ranges::max_element(order, {}, end_of) : any();
    std::rotate(order.begin() + random.below(promoted - order.begin() + 1), promoted, promoted + 1);
    const auto swapped = any();
    if (random.below(2) == 0) std::iter_swap(swapped, order.begin() + random.below(order.size()));
    try_order(std::move(order));
  }
  return best;
}

// Placements are cached, because a trial plans the same blocks many times: to estimate, emit and interpret
// its program, both untrained and trained.
Group remembered_placement(std::vector<Group> groups, const Group& pinned) {
  constexpr size_t kMostRemembered = 1024;
  static std::mutex mutex;
  static std::map<Bytes, Group> known;
  Bytes key = to_bytes(pinned);
  for (const Group& group : groups) {
    std::ranges::copy(to_bytes(std::array{Block{}}), std::back_inserter(key));
    std::ranges::copy(to_bytes(group), std::back_inserter(key));
  }
  std::unique_lock lock(mutex);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  lock.unlock();
  const Group placed = best_placement(std::move(groups), pinned);
  lock.lock();
  if (known.size() == kMostRemembered) known.clear();
  return known[key] = placed;
}

}  // namespace

int plan_memory(Routine& routine, const std::vector<Pin>& pins, Placing placing) {
  std::vector<Group> groups = Grouping(routine).groups();
  Group pinned;
  for (const Pin& pin : pins) {
    const auto block_in = [&](const Group& group) {
      return std::ranges::find(group, pin.place.buffer, &Block::buffer);
    };
    const auto group =
        std::ranges::find_if(groups, [&](const Group& some) { return block_in(some) != some.end(); });
    ensure(group != groups.end(), "a pinned buffer is in the workspace");
    move(*group, pin.offset - pin.place.offset - block_in(*group)->offset);
    ensure(start_of(*group) >= 0, "a pinned buffer lies inside the workspace");
    pinned.insert(pinned.end(), group->begin(), group->end());
    groups.erase(group);
  }
  Group placed = placing == Placing::searched ? remembered_placement(std::move(groups), pinned)
                                              : placed_in_order(groups, pinned);
  // Buffers are aligned to 4 bytes. Only an input can hold doubles, so moving the whole plan aligns it to 8.
  const auto is_misaligned = [&](const Block& block) {
    return routine.buffers[block.buffer].type.element == Element::f64 && block.offset % 8 != 0;
  };
  if (pins.empty() && std::ranges::any_of(placed, is_misaligned)) move(placed, 4);
  for (const Block& block : placed) routine.buffers[block.buffer].offset = block.offset;
  return end_of(placed);
}

}  // namespace motesmith
