#include "data/split/takes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "data/split/neighbours.h"
#include "data/split/shared_runs.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// A union-find structure over segments. Each member records how far it starts after the first of its set.
class Chains {
 public:
  explicit Chains(size_t count) : parents_(count), starts_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int first_of(int member) {
    for (; parents_[member] != member; member = parents_[member]) {
      starts_[member] += starts_[parents_[member]];
      parents_[member] = parents_[parents_[member]];
    }
    return member;
  }

  int64_t start_of(int member) const {
    int64_t start = 0;
    for (; parents_[member] != member; member = parents_[member]) start += starts_[member];
    return start;
  }

  // Records that `member` starts `lag` after `other`. Returns true if they were in different sets.
  bool join(int member, int other, int64_t lag = 0) {
    const int own = first_of(member), others = first_of(other);
    if (own == others) return false;
    lag += start_of(other) - start_of(member);
    parents_[std::max(own, others)] = std::min(own, others);
    starts_[std::max(own, others)] = own > others ? lag : -lag;
    return true;
  }

 private:
  std::vector<int> parents_;
  std::vector<int64_t> starts_;
};

template <class Key>
void join_alike(Chains& chains, const std::vector<Segment>& segments, const Key& key_of) {
  std::map<decltype(key_of(segments[0])), int> firsts;
  for (int index = 0; index < std::ssize(segments); ++index)
    chains.join(index, firsts.try_emplace(key_of(segments[index]), index).first->second);
}

// Sorts each chain's segments by their starts, within the positions that the chain already occupies.
void put_chains_in_order(std::vector<Segment>& segments, Chains& chains) {
  std::map<int, std::vector<int>> members;
  for (int index = 0; index < std::ssize(segments); ++index) members[chains.first_of(index)].push_back(index);
  const std::vector<Segment> as_read = segments;
  for (auto& [first, own] : members) {
    const std::vector<int> places = own;
    std::ranges::stable_sort(own, {}, [&](int member) { return chains.start_of(member); });
    for (size_t at = 0; at < own.size(); ++at) segments[places[at]] = as_read[own[at]];
  }
}

// Joins files whose clocks continue one another, as when a logger starts a new file now and then. Returns how
// many it joined.
size_t join_continued_files(Chains& chains, const Dataset& data) {
  std::map<double, int> by_start;
  for (int index = 0; index < std::ssize(data.segments); ++index) {
    const Recording& recording = data.recordings[data.segments[index].recording];
    if (recording.rate_hz > 0) by_start.try_emplace(recording.first_s, index);
  }
  size_t joined = 0;
  for (const auto& [start_s, index] : by_start) {
    const Recording& recording = data.recordings[data.segments[index].recording];
    const auto next = by_start.upper_bound(recording.last_s);
    if (next == by_start.end() || (next->first - recording.last_s) * recording.rate_hz > 1.5 ||
        data.segments[next->second].group != data.segments[index].group)
      continue;
    joined += chains.join(next->second, index, std::ssize(recording.samples));
  }
  return joined;
}

// Tests the examples in file order, and then in the order of their times or row numbers. If only the second
// order shows alike neighbours, it is kept.
bool find_alike_neighbours(Dataset& data) {
  if (are_neighbours_alike(data)) return true;
  const auto place = [&](const Segment& row) {
    const std::vector<double>& order = data.recordings[row.recording].row_order;
    return std::pair(row.recording, order.empty() ? 0 : order[row.first_row]);
  };
  if (std::ranges::is_sorted(data.segments, {}, place)) return false;
  std::vector<Segment> as_read = data.segments;
  std::ranges::stable_sort(data.segments, {}, place);
  if (are_neighbours_alike(data)) return true;
  data.segments = std::move(as_read);
  return false;
}

// Returns what is left of a segment without these ranges of its rows.
std::vector<Segment> pieces_without(const Dataset& data, const Segment& segment,
                                    std::vector<std::pair<int, int>> ranges, int window_rows) {
  std::vector<Segment> pieces;
  std::ranges::sort(ranges);
  ranges.emplace_back(segment.rows, segment.rows);
  int free = 0;
  for (const auto& [first, end] : ranges) {
    if (first - free >= window_rows && data.example_rows == 0)
      pieces.push_back(data.part_of(segment, free, first - free));
    free = std::max(free, end);
  }
  return pieces;
}

}  // namespace

TakeLinks link_takes(Dataset& data, const SplitOptions& split, int cores) {
  std::vector<Segment>& segments = data.segments;
  TakeLinks links{.has_neighbours =
                      data.example_rows > 0 && !split.is_independent && find_alike_neighbours(data)};
  Chains overlaps(segments.size());
  size_t joined = 0;
  const auto any = [](const Segment&) { return true; };
  if (!split.is_independent || data.medium != Medium::table) {
    find_shared_runs(data, {any, any,
                            [&](int segment, int other) {
                              return !links.shares_rows ||
                                     overlaps.first_of(segment) != overlaps.first_of(other);
                            },
                            [&](const SharedRun& run) {
                              links.shares_rows = true;
                              joined += overlaps.join(run.segment, run.other, run.other_first - run.first);
                            },
                            cores});
  }
  // If most examples overlap, the overlaps show their recordings better than their similarity does.
  links.has_neighbours &= 2 * joined < segments.size();
  if (data.example_rows == 0 && !split.is_independent) joined += join_continued_files(overlaps, data);
  Chains sets = overlaps;
  if (data.example_rows == 0 || links.has_neighbours)
    join_alike(sets, segments, [](const Segment& one) { return std::pair(one.recording, one.group); });
  for (int index = 0; index < std::ssize(segments); ++index) segments[index].take = sets.first_of(index);
  if (!data.groups.empty()) join_alike(sets, segments, [](const Segment& one) { return one.group; });
  for (int index = 0; index < std::ssize(segments); ++index) segments[index].unit = sets.first_of(index);
  if (joined > 0) put_chains_in_order(segments, overlaps);
  return links;
}

void remove_test_rows_from_training(Dataset& data, int window_rows, int cores) {
  const auto width = std::ssize(data.channels);
  std::map<int, std::vector<std::pair<int, int>>> shared;
  std::string first_pair;
  find_shared_runs(
      data,
      {[](const Segment& segment) { return !segment.test; }, &Segment::test,
       [&](int segment, int) { return data.example_rows == 0 || !shared.contains(segment); },
       [&](const SharedRun& run) {
         shared[run.segment].emplace_back(run.first / width, (run.first + run.length + width - 1) / width);
         if (!first_pair.empty()) return;
         first_pair =
             data.place_of(data.segments[run.segment]) + " and " + data.place_of(data.segments[run.other]);
       },
       cores});
  if (shared.empty()) return;
  std::vector<Segment> kept;
  for (int index = 0; index < std::ssize(data.segments); ++index) {
    const Segment& segment = data.segments[index];
    std::ranges::copy(shared.contains(index) ? pieces_without(data, segment, shared[index], window_rows)
                                             : std::vector{segment},
                      std::back_inserter(kept));
  }
  const auto trained_labels = [&](const std::vector<Segment>& segments) {
    std::set<int> labels;
    for (const Segment& segment : segments) {
      if (!segment.test && segment.rows >= window_rows) labels.insert(segment.label);
    }
    return labels;
  };
  const std::set<int> left = trained_labels(kept);
  for (const int label : trained_labels(data.segments)) {
    if (left.contains(label)) continue;
    data.copied_label = fmt::format("all the training data of {} is in the test data too; {} share rows",
                                    in_quotes(data.labels[label]), first_pair);
    return;
  }
  data.segments = std::move(kept);
  data.warnings.push_back(fmt::format(
      "rows that the test data has too were left out of the training data, in {}; the first are those of {}",
      counted(std::ssize(shared), data.example_rows > 0 ? "example" : "recording"), first_pair));
}

}  // namespace motesmith
