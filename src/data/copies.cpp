#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "base/hash.h"
#include "data/flaws.h"
#include "data/names.h"

namespace motesmith {
namespace {

using RecordingPairs = std::set<std::pair<int, int>>;

uint64_t hash_of_rows(const Dataset& data, const Segment& segment, int first, int count) {
  return hash_bytes(std::as_bytes(std::span(data.row(segment, first), data.row(segment, first + count))));
}

RecordingPairs warn_of_identical_recordings(const Dataset& data, Inspection& result) {
  std::vector<const Segment*> first_segments(data.recordings.size());
  for (const Segment& segment : data.segments) {
    if (!first_segments[segment.recording]) first_segments[segment.recording] = &segment;
  }
  std::map<uint64_t, const Segment*> seen;
  std::vector<std::string> across, within;
  RecordingPairs pairs;
  for (const Segment* segment : first_segments) {
    if (!segment) continue;
    const Recording& recording = data.recordings[segment->recording];
    const auto [original, is_new] =
        seen.emplace(hash_bytes(std::as_bytes(std::span(recording.samples))), segment);
    if (is_new) continue;
    pairs.emplace(original->second->recording, segment->recording);
    (original->second->test == segment->test ? within : across)
        .push_back(fmt::format("{} = {}", data.recordings[original->second->recording].name, recording.name));
  }
  result.warn("identical recordings in the training and test data", across,
              "remove the duplicates, or the test score will be too high");
  result.warn("identical recordings", within, "remove the duplicates");
  return pairs;
}

// A table of few distinct values has equal rows by chance, so a few say nothing there.
void warn_of_identical_examples(const Dataset& data, Inspection& result) {
  std::unordered_set<uint64_t> trained;
  for (const Segment& segment : data.segments) {
    if (!segment.test) trained.insert(hash_of_rows(data, segment, 0, segment.rows));
  }
  int64_t tested = 0, copies = 0;
  for (const Segment& segment : data.segments) {
    tested += segment.test;
    copies += segment.test && trained.contains(hash_of_rows(data, segment, 0, segment.rows));
  }
  if (copies == 0 || (data.medium == Medium::table && copies * 20 < tested)) return;
  result.warnings.push_back(
      fmt::format("{} of the {} in the test data {} also in the training data; remove the duplicates, or the "
                  "test score will be too high",
                  copies, counted(tested, "example"), copies == 1 ? "is" : "are"));
}

// A still or saturated sensor repeats itself without any copying.
bool is_varied(const Dataset& data, const Segment& segment, int first, int count) {
  std::unordered_set<uint64_t> rows;
  for (int row = first; row < first + count; ++row) rows.insert(hash_of_rows(data, segment, row, 1));
  return 2 * std::ssize(rows) > count;
}

// The test data's stretches lie end to end, and the training data is tried at every row. So any shared run
// of twice their length is found.
void warn_of_shared_stretches(const Dataset& data, const RecordingPairs& known, Inspection& result) {
  constexpr int kFewestRows = 16, kFewestValues = 96, kEndBits = 22;
  const int length = std::max(kFewestRows, kFewestValues / static_cast<int>(data.channels.size()));
  std::unordered_map<uint64_t, int> recording_of;
  // Hashing a stretch at every row would take as long as reading it, so its two ends are looked up first.
  std::vector<bool> has_ends(size_t{1} << kEndBits);
  const auto ends_of = [&](const Segment& segment, int row) {
    const auto first = std::bit_cast<uint32_t>(*data.row(segment, row)),
               last = std::bit_cast<uint32_t>(data.row(segment, row + length)[-1]);
    return (uint64_t{first} << 32 | last) * 0x9E3779B97F4A7C15 >> (64 - kEndBits);
  };
  for (const Segment& segment : data.segments) {
    for (int row = 0; segment.test && row + length <= segment.rows; row += length) {
      recording_of.emplace(hash_of_rows(data, segment, row, length), segment.recording);
      has_ends[ends_of(segment, row)] = true;
    }
  }
  RecordingPairs found;
  for (const Segment& segment : data.segments) {
    for (int row = 0; !segment.test && row + length <= segment.rows; ++row) {
      if (!has_ends[ends_of(segment, row)]) continue;
      const auto twin = recording_of.find(hash_of_rows(data, segment, row, length));
      if (twin == recording_of.end()) continue;
      const std::pair<int, int> pair = std::minmax(segment.recording, twin->second);
      if (!known.contains(pair) && !found.contains(pair) && is_varied(data, segment, row, length))
        found.insert(pair);
      row += length - 1;
    }
  }
  std::vector<std::string> names;
  for (const auto& [first, second] : found) {
    names.push_back(first == second ? data.recordings[first].name + " with itself"
                                    : data.recordings[first].name + " with " + data.recordings[second].name);
  }
  result.warn("the training and test data share runs of rows", names,
              "remove the duplicates or the overlap, or the test score will be too high");
}

}  // namespace

void check_copies(const Dataset& data, Inspection& result) {
  const bool has_sets = data.example_rows > 0 && data.segments.size() > data.recordings.size();
  if (has_sets || data.medium == Medium::table) return warn_of_identical_examples(data, result);
  const RecordingPairs identical = warn_of_identical_recordings(data, result);
  if (data.example_rows == 0) warn_of_shared_stretches(data, identical, result);
}

}  // namespace motesmith
