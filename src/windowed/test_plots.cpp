#include "windowed/test_plots.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace motesmith {
namespace {

using Pairs = std::vector<std::pair<double, double>>;

constexpr size_t kMostTracePoints = 240, kMostDrawnOutputs = 12, kMostScoredRecordings = 200;
constexpr size_t kMostDrawnSequences = 4, kMostCoursePoints = 4000;

Outcomes outcomes_at(const Outcomes& all, std::span<const int> rows) {
  Outcomes some{all.kind};
  const size_t targets = all.truths.values.size() / all.count();
  for (const int row : rows) {
    std::ranges::copy(all.of(row), std::back_inserter(some.outputs));
    some.truths.labels.push_back(all.truths.labels[row]);
    std::ranges::copy(std::span(all.truths.values).subspan(row * targets, targets),
                      std::back_inserter(some.truths.values));
  }
  return some;
}

Outcomes one_output(const Outcomes& all, size_t column) {
  Outcomes one{all.kind, {}, {all.truths.labels}};
  for (size_t at = column; at < all.outputs.size(); at += all.width()) {
    one.outputs.push_back(all.outputs[at]);
    one.truths.values.push_back(all.truths.values[at]);
  }
  return one;
}

Measures kind_measures(const Outcomes& outcomes) {
  Measures measures;
  for (const std::string& metric : metrics_of(outcomes.kind)) measures[metric] = score_of(outcomes, metric);
  if (outcomes.kind != Kind::anomaly) return measures;
  // A recording is often all normal or all faulty, and then has no AUC.
  const std::vector<std::vector<int>> counts = confusion_of(outcomes, 2);
  for (const auto& [name, label] : {std::pair("false_positive_rate", 0), {"recall", 1}}) {
    if (const double seen = counts[label][0] + counts[label][1]; seen > 0)
      measures[name] = counts[label][1] / seen;
  }
  return measures;
}

void add_subjects(const Outcomes& outcomes, const Dataset& data, std::span<const Window> windows,
                  Findings& findings) {
  const bool has_groups = !data.groups.empty();
  std::map<int, std::vector<int>> subjects;
  for (int row = 0; row < std::ssize(windows); ++row) {
    const Segment& segment = data.segments[windows[row].segment];
    if (const int subject = has_groups ? segment.group : segment.recording; subject >= 0)
      subjects[subject].push_back(row);
  }
  if (!has_groups &&
      (subjects.size() < 2 || subjects.size() > kMostScoredRecordings || subjects.size() == windows.size()))
    return;
  for (const auto& [subject, rows] : subjects) {
    findings.parts[has_groups ? "group" : "recording"].push_back(
        part_score(has_groups ? data.groups[subject] : data.recordings[subject].name, rows.size(),
                   kind_measures(outcomes_at(outcomes, rows))));
  }
}

// A threshold, and how many windows reach it.
struct Crossing {
  double threshold, positives, negatives;
};

// At each distinct score, from the highest down, so that the last has the totals.
std::vector<Crossing> crossings_of(size_t count,
                                   const std::function<std::pair<float, bool>(size_t)>& scored) {
  std::map<float, std::array<double, 2>, std::greater<>> by_score;
  for (size_t row = 0; row < count; ++row) {
    const auto [score, is_positive] = scored(row);
    ++by_score[std::isnan(score) ? -INFINITY : score][is_positive ? 1 : 0];
  }
  std::vector<Crossing> crossings;
  crossings.reserve(by_score.size());
  Crossing sum{};
  for (const auto& [score, counts] : by_score) {
    sum = {score, sum.positives + counts[1], sum.negatives + counts[0]};
    crossings.push_back(sum);
  }
  return crossings;
}

// A share of no windows is not finite, so a curve that is undefined comes out empty.
Trace curve_of(std::string name, const std::vector<Crossing>& crossings,
               std::pair<double, double> (*point)(const Crossing& at, const Crossing& all)) {
  Pairs points(crossings.size());
  std::ranges::transform(crossings, points.begin(),
                         [&](const Crossing& at) { return point(at, crossings.back()); });
  return trace_of(std::move(name), std::move(points));
}

void add_sureness(const Outcomes& outcomes, Findings& findings) {
  const auto crossings = crossings_of(outcomes.count(), [&](size_t row) {
    return std::pair(std::ranges::max(outcomes.of(row)),
                     answer_of(outcomes.kind, outcomes.of(row)) == outcomes.truths.labels[row]);
  });
  findings.sureness = curve_of("", crossings, [](const Crossing& at, const Crossing& all) {
    const double kept = at.positives + at.negatives;
    return std::pair(kept / (all.positives + all.negatives), at.positives / kept);
  });
}

void add_alarms(const Outcomes& outcomes, Findings& findings) {
  auto crossings = crossings_of(outcomes.count(), [&](size_t row) {
    return std::pair(outcomes.outputs[row], outcomes.truths.labels[row] == 1);
  });
  crossings.insert(crossings.begin(), Crossing{INFINITY, 0, 0});
  findings.roc = curve_of("", crossings, [](const Crossing& at, const Crossing& all) {
    return std::pair(at.negatives / all.negatives, at.positives / all.positives);
  });
  findings.alarm_rates = {curve_of("normal", crossings,
                                   [](const Crossing& at, const Crossing& all) {
                                     return std::pair(at.threshold, at.negatives / all.negatives);
                                   }),
                          curve_of("anomalous", crossings, [](const Crossing& at, const Crossing& all) {
                            return std::pair(at.threshold, at.positives / all.positives);
                          })};
}

void add_label(const std::string& name, const Outcomes& one, Findings& findings) {
  const auto crossings = crossings_of(
      one.count(), [&](size_t row) { return std::pair(one.outputs[row], one.truths.values[row] != 0); });
  Crossing answered{};
  for (const Crossing& at : crossings) answered = at.threshold > 0.5 ? at : answered;
  const double truths = crossings.back().positives, answers = answered.positives + answered.negatives;
  findings.parts["label"].push_back(part_score(name, static_cast<size_t>(truths),
                                               {{"precision", answered.positives / answers},
                                                {"recall", answered.positives / truths},
                                                {"f1", 2 * answered.positives / (answers + truths)}}));
  if (truths == 0 || findings.precision_curves.size() == kMostDrawnOutputs) return;
  findings.precision_curves.push_back(curve_of(name, crossings, [](const Crossing& at, const Crossing& all) {
    return std::pair(at.positives / all.positives, at.positives / (at.positives + at.negatives));
  }));
}

void add_target(const std::string& name, const Outcomes& one, Findings& findings) {
  findings.parts["target"].push_back(part_score(name, one.count(), kind_measures(one)));
  if (findings.fits.size() == kMostDrawnOutputs) return;
  Pairs points(one.count());
  for (size_t row = 0; row < points.size(); ++row) points[row] = {one.truths.values[row], one.outputs[row]};
  findings.fits.push_back(trace_of(name, std::move(points)));
}

// Crowded sequences keep fewer of their frames.
std::vector<Trace> courses_of(const Boxes& frames, int64_t boxes) {
  std::map<int, Pairs> centres;
  for (size_t frame = 0; frame < frames.size(); frame += 1 + boxes / kMostCoursePoints) {
    for (const Box& box : frames[frame])
      centres[box.id].emplace_back(box.left + box.width / 2, box.top + box.height / 2);
  }
  std::vector<Trace> courses;
  courses.reserve(centres.size());
  for (const auto& [id, points] : centres) courses.push_back(trace_of(std::to_string(id), points));
  return courses;
}

Trace box_counts(const Boxes& frames) {
  Pairs points(frames.size());
  for (size_t frame = 0; frame < frames.size(); ++frame) points[frame] = {frame + 1, frames[frame].size()};
  return trace_of("", std::move(points));
}

}  // namespace

Trace trace_of(std::string name, Pairs points) {
  std::erase_if(points, [](const auto& point) {
    return !(std::abs(point.first) <= FLT_MAX && std::abs(point.second) <= FLT_MAX);
  });
  const size_t count = std::min(points.size(), kMostTracePoints);
  Trace trace{std::move(name), std::vector<float>(count), std::vector<float>(count)};
  for (size_t i = 0; i < count; ++i) {
    const auto [x, y] = points[i * (points.size() - 1) / std::max<size_t>(count - 1, 1)];
    trace.x[i] = static_cast<float>(x);
    trace.y[i] = static_cast<float>(y);
  }
  return trace;
}

PartScore part_score(std::string name, size_t count, Measures measures) {
  std::erase_if(measures, [](const auto& entry) { return !std::isfinite(entry.second); });
  return {std::move(name), static_cast<int>(count), std::move(measures)};
}

Findings findings_of(const Outcomes& outcomes, const Dataset& data, std::span<const Window> windows,
                     const std::vector<std::string>& labels) {
  Findings findings{independent_units_of(data, windows)};
  add_subjects(outcomes, data, windows, findings);
  if (outcomes.kind == Kind::classify) add_sureness(outcomes, findings);
  if (outcomes.kind == Kind::anomaly) add_alarms(outcomes, findings);
  for (size_t column = 0; has_targets(outcomes.kind) && column < outcomes.width(); ++column)
    (outcomes.kind == Kind::multilabel ? add_label : add_target)(labels.at(column),
                                                                 one_output(outcomes, column), findings);
  return findings;
}

void add_sequence(const Sequence& sequence, const Boxes& tracks, const TrackCounts& counts,
                  Findings& findings) {
  Measures measures = counts.measures();
  measures.insert(
      {{"missed", counts.misses}, {"false_reports", counts.false_reports}, {"switches", counts.switches}});
  findings.parts["sequence"].push_back(part_score(sequence.name, sequence.truth.size(), measures));
  findings.resampling = {"sequences", findings.resampling.count + 1};
  if (findings.sequences.size() == kMostDrawnSequences) return;
  findings.sequences.push_back({sequence.name, courses_of(sequence.truth, counts.objects),
                                courses_of(tracks, counts.reports), box_counts(sequence.truth),
                                box_counts(tracks)});
}

}  // namespace motesmith
