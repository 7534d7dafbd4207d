#include "data/split/units.h"

#include <algorithm>
#include <set>

namespace motesmith {
namespace {

// One label's data in one split, counting only segments that hold a window. A run is an unbroken interval of
// it.
struct Holding {
  std::set<int> units, takes;
  int64_t rows = 0, runs = 0, run_rows = 0, longest_run = 0;

  // The rows of one run are alike, so runs are cut only if whole ones cannot be shared out.
  bool has_whole_runs() const { return runs >= 3 && 5 * longest_run < 3 * rows; }
};

// Examples that follow one another in a file are one run, as the rows of a segment are.
bool continues_run(const Dataset& data, const Segment& segment) {
  if (data.example_rows == 0 || &segment == data.segments.data()) return false;
  const Segment& before = (&segment)[-1];
  return before.recording == segment.recording && before.label == segment.label;
}

// Ten blocks give every fold one, but each cut loses the windows that would have crossed it, so short data
// gets fewer.
int64_t block_rows(int64_t label_rows, int64_t window_rows) {
  return std::max({label_rows / 10, std::min(4 * window_rows, label_rows / 5), window_rows});
}

class Divider {
 public:
  Divider(const Dataset& data, int window_rows)
      : data_(data),
        window_rows_(window_rows),
        next_unit_(std::ranges::max(data.segments, {}, &Segment::unit).unit + 1) {}

  void keep(const Segment& segment) { segments_.push_back(segment); }

  void add_by_take(Segment segment) {
    const auto [entry, is_new] = unit_of_take_.try_emplace(segment.take, next_unit_);
    next_unit_ += is_new;
    segment.unit = entry->second;
    keep(segment);
  }

  // Consecutive short segments share a block.
  void add_in_blocks(const Segment& segment, const Holding& holding) {
    const int64_t length = block_rows(holding.rows, window_rows_);
    const bool stays_whole = holding.has_whole_runs() || data_.example_rows > 0;
    const int64_t pieces = stays_whole ? 1 : std::max<int64_t>(1, segment.rows / length);
    const bool must_go_on = holding.has_whole_runs() && continues_run(data_, segment);
    OpenBlock& block = open_blocks_[segment.label];
    for (int64_t index = 0; index < pieces; ++index) {
      if (block.unit < 0 || (block.rows_wanted <= 0 && !must_go_on)) block = {next_unit_++, length};
      const int offset = static_cast<int>(segment.rows * index / pieces);
      Segment piece =
          data_.part_of(segment, offset, static_cast<int>(segment.rows * (index + 1) / pieces) - offset);
      piece.unit = block.unit;
      piece.is_in_block = true;
      if (piece.rows >= window_rows_) block.rows_wanted -= piece.rows;
      keep(piece);
    }
  }

  std::vector<Segment> segments() && { return std::move(segments_); }

 private:
  struct OpenBlock {
    int unit = -1;
    int64_t rows_wanted = 0;
  };

  const Dataset& data_;
  int window_rows_;
  int next_unit_;
  std::map<int, int> unit_of_take_;
  std::map<int, OpenBlock> open_blocks_;  // The key is the label.
  std::vector<Segment> segments_;
};

}  // namespace

void LabelShares::add(int unit, int label, double amount) {
  amounts_[unit][label] += amount;
  totals_[label] += amount;
}

std::vector<UnitShares> LabelShares::by_unit() const {
  std::vector<UnitShares> units;
  for (const auto& [unit, amounts] : amounts_) {
    units.push_back({unit, amounts});
    for (auto& [label, share] : units.back().shares) share /= totals_[label];
  }
  return units;
}

DividedLabels divide_scarce_labels(Dataset& data, int window_rows, Split split) {
  const bool is_test = split == Split::test;
  std::vector<Holding> holdings(data.labels.size());
  for (const Segment& segment : data.segments) {
    if (segment.test != is_test || segment.rows < window_rows) continue;
    Holding& holding = holdings[segment.label];
    if (holding.units.size() < 2) holding.units.insert(segment.unit);
    if (holding.takes.size() < 2) holding.takes.insert(segment.take);
    holding.rows += segment.rows;
    const bool goes_on = continues_run(data, segment);
    holding.runs += goes_on ? 0 : 1;
    holding.run_rows = segment.rows + (goes_on ? holding.run_rows : 0);
    holding.longest_run = std::max(holding.longest_run, holding.run_rows);
  }
  const auto is_scarce = [&](const Holding& holding) {
    return holding.units.size() == 1 && holding.rows >= 2 * window_rows;
  };
  DividedLabels divided;
  for (size_t label = 0; label < holdings.size(); ++label) {
    if (is_scarce(holdings[label]))
      (holdings[label].takes.size() > 1 ? divided.by_take : divided.in_blocks).push_back(data.labels[label]);
  }
  if (divided.by_take.empty() && divided.in_blocks.empty()) return divided;
  Divider divider(data, window_rows);
  for (const Segment& segment : data.segments) {
    const Holding& holding = holdings[segment.label];
    if (segment.test != is_test || !is_scarce(holding)) {
      divider.keep(segment);
    } else if (holding.takes.size() > 1) {
      divider.add_by_take(segment);
    } else {
      divider.add_in_blocks(segment, holding);
    }
  }
  data.segments = std::move(divider).segments();
  return divided;
}

std::map<int, double> block_positions(const Dataset& data) {
  // A label's blocks are numbered in the order of time.
  std::map<int, std::map<int, double>> rows_by_label;
  for (const Segment& segment : data.segments) {
    if (segment.is_in_block && !segment.test) rows_by_label[segment.label][segment.unit] += segment.rows;
  }
  std::map<int, double> places;
  for (const auto& [label, blocks] : rows_by_label) {
    double all = 0, before = 0;
    for (const auto& [unit, rows] : blocks) all += rows;
    for (const auto& [unit, rows] : blocks) places[unit] = ((before += rows) - rows / 2) / all;
  }
  return places;
}

}  // namespace motesmith
