#include "tracking/track_scoring.h"

#include <cmath>
#include <utility>

namespace motesmith {
namespace {

using CostTable = std::vector<std::vector<double>>;

// Above any sum of real costs in one frame, so that the most matches come first.
constexpr double kNoMatch = 1e6;

// For each row, its column in the cheapest assignment, or -1. It adds rows one by one along shortest paths.
std::vector<int> cheapest_assignment(const CostTable& costs) {
  const int rows = static_cast<int>(costs.size()),
            real_columns = rows == 0 ? 0 : static_cast<int>(costs[0].size());
  const int columns = std::max(rows, real_columns);
  std::vector<double> row_price(rows), column_price(columns + 1);
  std::vector<int> owner(columns + 1, -1), came_from(columns + 1);
  for (int row = 0; row < rows; ++row) {
    std::vector<double> distance(columns + 1, INFINITY);
    std::vector<bool> reached(columns + 1);
    int column = columns;
    for (owner[column] = row; owner[column] >= 0;) {
      reached[column] = true;
      const int from = owner[column];
      int nearest = -1;
      for (int other = 0; other < columns; ++other) {
        if (reached[other]) continue;
        const double reduced =
            (other < real_columns ? costs[from][other] : 0) - row_price[from] - column_price[other];
        if (reduced < distance[other]) {
          distance[other] = reduced;
          came_from[other] = column;
        }
        if (nearest < 0 || distance[other] < distance[nearest]) nearest = other;
      }
      const double step = distance[nearest];
      for (int other = 0; other <= columns; ++other) {
        if (reached[other]) row_price[owner[other]] += step;
        (reached[other] ? column_price : distance)[other] -= step;
      }
      column = nearest;
    }
    for (; column != columns; column = came_from[column]) owner[column] = owner[came_from[column]];
  }
  std::vector<int> assigned(rows, -1);
  for (int column = 0; column < real_columns; ++column) {
    if (owner[column] >= 0) assigned[owner[column]] = column;
  }
  return assigned;
}

double box_distance(const Box& a, const Box& b) {
  const double distance = 1 - overlap_of(a, b);
  return distance <= 0.5 ? distance : kNoMatch;
}

// MOTChallenge pairs the reports with all the true boxes, and drops those that fall to a distractor.
std::vector<Box> without_distracted(const std::vector<Box>& reports, std::vector<Box> objects,
                                    const std::vector<Box>& unscored) {
  if (std::ranges::none_of(unscored, &Box::is_distractor)) return reports;
  objects.insert(objects.end(), unscored.begin(), unscored.end());
  CostTable costs(reports.size());
  for (size_t i = 0; i < reports.size(); ++i) {
    for (const Box& object : objects) costs[i].push_back(std::min(box_distance(object, reports[i]) - 1, 0.0));
  }
  const std::vector<int> assigned = cheapest_assignment(costs);
  std::vector<Box> kept;
  for (size_t i = 0; i < reports.size(); ++i) {
    if (assigned[i] < 0 || costs[i][assigned[i]] == 0 || !objects[assigned[i]].is_distractor)
      kept.push_back(reports[i]);
  }
  return kept;
}

// `partners` has each object's last track, which it keeps while the two still match.
void count_frame(const std::vector<Box>& objects, std::vector<Box> reports, std::map<int, int>& partners,
                 TrackCounts& counts) {
  counts.objects += std::ssize(objects);
  counts.reports += std::ssize(reports);
  std::vector<Box> unmatched;
  for (const Box& object : objects) {
    const auto kept = partners.contains(object.id)
                          ? std::ranges::find(reports, partners.at(object.id), &Box::id)
                          : reports.end();
    if (kept != reports.end() && box_distance(object, *kept) < kNoMatch) {
      reports.erase(kept);
    } else {
      unmatched.push_back(object);
    }
  }
  CostTable costs(unmatched.size());
  for (size_t i = 0; i < costs.size(); ++i) {
    for (const Box& report : reports) costs[i].push_back(box_distance(unmatched[i], report));
  }
  const std::vector<int> assigned = cheapest_assignment(costs);
  int64_t matches = 0;
  for (size_t i = 0; i < assigned.size(); ++i) {
    if (assigned[i] < 0 || costs[i][assigned[i]] == kNoMatch) continue;
    const int track = reports[assigned[i]].id;
    counts.switches +=
        std::exchange(partners.try_emplace(unmatched[i].id, track).first->second, track) != track;
    ++matches;
  }
  counts.misses += std::ssize(unmatched) - matches;
  counts.false_reports += std::ssize(reports) - matches;
}

int64_t best_identification(const std::map<int, std::map<int, int>>& frames_shared) {
  std::map<int, size_t> columns;
  for (const auto& [object, tracks] : frames_shared) {
    for (const auto& [track, frames] : tracks) columns.emplace(track, columns.size());
  }
  CostTable costs;
  for (const auto& [object, tracks] : frames_shared) {
    costs.emplace_back(columns.size());
    for (const auto& [track, frames] : tracks) costs.back()[columns.at(track)] = -frames;
  }
  const std::vector<int> assigned = cheapest_assignment(costs);
  double total = 0;
  for (size_t row = 0; row < costs.size(); ++row) total -= assigned[row] < 0 ? 0 : costs[row][assigned[row]];
  return std::llround(total);
}

}  // namespace

TrackCounts& TrackCounts::operator+=(const TrackCounts& more) {
  *this = {objects + more.objects,   reports + more.reports,
           misses + more.misses,     false_reports + more.false_reports,
           switches + more.switches, identified + more.identified};
  return *this;
}

Measures TrackCounts::measures() const {
  const auto share = [](int64_t part, int64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<int64_t>(whole, 1));
  };
  const double mota = 1 - share(misses + false_reports + switches, objects),
               idf1 = share(2 * identified, objects + reports);
  return {{"mota", mota}, {"idf1", idf1}, {"mota_idf1", (mota + idf1) / 2}};
}

std::map<std::string, Figure> track_figures(const std::vector<TrackCounts>& sequences) {
  const auto measure = [&](std::span<const int> chosen) {
    TrackCounts pooled;
    for (const int sequence : chosen) pooled += sequences[sequence];
    return pooled.measures();
  };
  std::vector<double> boxes(sequences.size());
  std::ranges::transform(sequences, boxes.begin(),
                         [](const TrackCounts& counts) { return counts.objects + counts.reports; });
  return figures_over(
      sequences.size(), measure,
      {{"mota", {Range::below_one}}, {"mota_idf1", {Range::below_one}}, {"idf1", share_by_cases(boxes)}});
}

TrackCounts count_tracks(BoxSpan truth, BoxSpan unscored, BoxSpan tracks) {
  TrackCounts counts;
  std::map<int, int> partners;
  std::map<int, std::map<int, int>> frames_shared;
  const std::vector<Box> none;
  for (size_t frame = 0; frame < std::max(truth.size(), tracks.size()); ++frame) {
    const auto in_frame = [&](BoxSpan boxes) -> const std::vector<Box>& {
      return frame < boxes.size() ? boxes[frame] : none;
    };
    const std::vector<Box>& objects = in_frame(truth);
    const std::vector<Box> reports = without_distracted(in_frame(tracks), objects, in_frame(unscored));
    count_frame(objects, reports, partners, counts);
    for (const Box& object : objects) {
      for (const Box& report : reports) {
        if (box_distance(object, report) < kNoMatch) ++frames_shared[object.id][report.id];
      }
    }
  }
  counts.identified = best_identification(frames_shared);
  return counts;
}

}  // namespace motesmith
