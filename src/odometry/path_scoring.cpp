#include "odometry/path_scoring.h"

#include <cmath>

#include "task/task.h"

namespace motesmith {
namespace {

// The squared distance within which 95% of a normal distribution on a plane lies.
constexpr double kEllipse95 = 5.991;
// A heading cannot be told from less motion than this share of the usual.
constexpr double kLeastMotionShare = 0.25;
// A fix that comes this early still counts as due.
constexpr double kMostJitterS = 0.04;
constexpr double kLeastArea = 1e-24;

using Line = std::vector<Position>;

// The rotation about point `first` that best lays these points of the estimate on the truth.
Position best_turn(const Line& estimate, const Line& truth, size_t first, size_t last) {
  Position sum;
  for (size_t i = first; i <= last; ++i)
    sum += (truth[i] - truth[first]) * conj(estimate[i] - estimate[first]);
  return std::abs(sum) > 0 ? sum / std::abs(sum) : 1;
}

const Position* truth_of(const Dataset& data, const Segment& segment) {
  return &data.recordings[segment.recording].journey.truth[segment.first_row];
}

}  // namespace

std::vector<Fix> fixes_of(const Dataset& data, const Segment& segment, Extent every, double phase) {
  const std::vector<Fix>& all = data.recordings[segment.recording].journey.fixes;
  std::vector<Fix> fixes(std::ranges::lower_bound(all, segment.first_row, {}, &Fix::row),
                         std::ranges::lower_bound(all, segment.first_row + segment.rows, {}, &Fix::row));
  const double interval = every.rows > 0 ? every.rows : every.seconds * data.rate_hz;
  if (interval == 0) return fixes;
  std::erase_if(fixes, [](const Fix& fix) { return !fix.has_position(); });
  std::vector<Fix> kept;
  double due = phase * interval;
  for (int i = 0; i < std::ssize(fixes); ++i) {
    const int now = every.rows > 0 ? i : fixes[i].row - fixes[0].row;
    if (now < due) continue;
    kept.push_back(fixes[i]);
    due = now + (every.rows > 0 ? interval : interval - kMostJitterS * data.rate_hz);
  }
  return kept;
}

std::vector<TimedFix> timed_fixes(std::span<const Fix> fixes, const Segment& segment,
                                  const FilterNote& filter) {
  std::vector<TimedFix> timed;
  for (const Fix& fix : filter.measured.empty() ? std::span<const Fix>() : fixes) {
    std::vector<float> values(filter.measured.size());
    std::ranges::transform(filter.measured, values.begin(), [&](const std::string& name) {
      return fix.values.contains(name) ? fix.values.at(name) : NAN;
    });
    if (filter.takes_accuracy) values.push_back(fix.stated_accuracy());
    timed.push_back({fix.row - segment.first_row + 1, to_bytes(values)});
  }
  return timed;
}

Trajectory::Trajectory(const std::vector<float>& results, const FilterNote& filter, WindowShape shape,
                       const std::vector<TimedFix>& fixes) {
  const size_t states = filter.states.size(), width = states * (states + 1) + 1;
  const size_t east = std::ranges::find(filter.states, "east") - filter.states.begin(),
               north = std::ranges::find(filter.states, "north") - filter.states.begin();
  auto fix = fixes.begin();
  int pushed = shape.length;
  for (size_t at = 0; at < results.size(); at += width) {
    if (fix != fixes.end() && fix->after < pushed) {
      ++fix;
      continue;
    }
    const std::vector<float>& report = reports.emplace_back(&results[at], &results[at] + width);
    const auto covariance = [&](size_t a, size_t b) { return report[states + a * states + b]; };
    rows.push_back(pushed - 1);
    positions.emplace_back(report[east], report[north]);
    covariances.push_back({covariance(east, east), covariance(north, north), covariance(east, north)});
    pushed += shape.stride;
  }
}

std::vector<Position> PathErrors::add_inertial(const Dataset& data, const Segment& segment,
                                               const Trajectory& trajectory, double span_s) {
  Line estimate = trajectory.positions, truth;
  for (const int row : trajectory.rows) truth.push_back(truth_of(data, segment)[row]);
  if (truth.size() < 2) return {};
  const size_t last = truth.size() - 1;
  const size_t span = std::clamp<size_t>(std::lround(span_s * data.rate_hz / data.imu->stride), 1, last);
  // The span that aligns the heading is lengthened where the body has hardly moved in it.
  const double least_distance = kLeastMotionShare * data.imu->rms_speed * span_s;
  Line::size_type aligned = 0;
  for (double travelled = 0; aligned < last && (aligned < span || travelled < least_distance); ++aligned)
    travelled += std::abs(truth[aligned + 1] - truth[aligned]);
  Position turn = best_turn(estimate, truth, 0, aligned);
  Line placed;
  double squares = 0;
  for (size_t i = 0; i <= last; ++i)
    squares += norm(placed.emplace_back(truth[0] + turn * (estimate[i] - estimate[0])) - truth[i]);
  rows_ += static_cast<double>(truth.size());
  absolute_ += std::sqrt(squares * static_cast<double>(truth.size()));

  double spans = 0, relative_squares = 0, moved_squares = 0;
  for (size_t first = 0; first + span <= last; first += (span + 3) / 4, ++spans) {
    if (first > aligned && std::abs(truth[first] - truth[first - span]) > least_distance)
      turn = best_turn(estimate, truth, first - span, first);
    const Position moved = truth[first + span] - truth[first];
    const Position offset = turn * (estimate[first + span] - estimate[first]) - moved;
    relative_squares += norm(offset);
    offsets.insert(offsets.end(), {offset.real(), offset.imag()});
    moved_squares += norm(moved);
  }
  for (double& offset : offsets) offset *= std::sqrt(rows_ / spans);
  scored_ = relative_ = rows_ * std::sqrt(relative_squares / spans);
  moved_ += static_cast<double>(truth.size()) * std::sqrt(moved_squares / spans);
  return placed;
}

void PathErrors::add_fused(const Dataset& data, const Segment& segment, std::span<const Fix> fixes,
                           const Trajectory& trajectory) {
  auto fix = fixes.begin();
  std::optional<Position> held;
  double rows = 0, squares = 0, held_squares = 0;
  for (size_t i = 0; i < trajectory.rows.size(); ++i) {
    for (; fix != fixes.end() && fix->row - segment.first_row < trajectory.rows[i]; ++fix) {
      if (fix->has_position()) held.emplace(fix->values.at("east"), fix->values.at("north"));
    }
    if (!held) continue;
    const Position truth = truth_of(data, segment)[trajectory.rows[i]],
                   error = trajectory.positions[i] - truth;
    const auto [east, north, between] = trajectory.covariances[i];
    const double area = std::max(east * north - between * between, kLeastArea);
    const double distance =
        std::abs(north * error.real() * error.real() + east * error.imag() * error.imag() -
                 2 * between * error.real() * error.imag()) /
        area;
    ++rows;
    squares += norm(error);
    held_squares += norm(*held - truth);
    covered_ += distance <= kEllipse95 ? 1 : 0;
    offsets.insert(offsets.end(), {error.real(), error.imag()});
    surprises.insert(surprises.end(), {std::sqrt(distance), std::sqrt(std::log(area / kLeastArea))});
  }
  fused_rows_ += rows;
  fused_ += std::sqrt(squares * rows);
  held_ += std::sqrt(held_squares * rows);
  if (rows > 0) scored_ = rows_ * std::sqrt(squares / rows);
}

PathErrors& PathErrors::operator+=(const PathErrors& more) {
  using Errors = PathErrors;
  for (const auto sum :
       {&Errors::rows_, &Errors::absolute_, &Errors::relative_, &Errors::moved_, &Errors::fused_rows_,
        &Errors::fused_, &Errors::held_, &Errors::covered_, &Errors::scored_})
    this->*sum += more.*sum;
  offsets.insert(offsets.end(), more.offsets.begin(), more.offsets.end());
  surprises.insert(surprises.end(), more.surprises.begin(), more.surprises.end());
  return *this;
}

std::map<std::string, Figure> PathErrors::figures_of(const std::vector<PathErrors>& journeys) {
  const auto measure = [&](std::span<const int> chosen) {
    PathErrors all;
    for (const int journey : chosen) all += journeys[journey];
    return all.measures();
  };
  std::vector<double> fused_rows(journeys.size());
  std::ranges::transform(journeys, fused_rows.begin(), &PathErrors::fused_rows_);
  Samplings samplings{{kPathMetric, {Range::below_one}}, {"coverage", share_by_cases(fused_rows)}};
  for (const char* error : {kAte, kRte, kFusedAte, kHeldAte}) samplings[error] = {Range::amount};
  std::map<std::string, Figure> figures = figures_over(journeys.size(), measure, samplings);
  if (const auto score = figures.find(kPathMetric); score != figures.end())
    score->second.low = std::max(score->second.low, -1.0);
  return figures;
}

Measures PathErrors::measures() const {
  Measures found;
  if (fused_rows_ > 0)
    found = {{kFusedAte, fused_ / fused_rows_},
             {kHeldAte, held_ / fused_rows_},
             {"coverage", covered_ / fused_rows_}};
  if (rows_ == 0) return found;
  found[kRte] = relative_ / rows_;
  found[kAte] = absolute_ / rows_;
  // It is 0 for an error as large as the motion, and never below -1, so that one wild trial cannot swamp a
  // model of the scores.
  found[kPathMetric] = std::max(1 - scored_ / std::max(moved_, 1e-9), -1.0);
  return found;
}

}  // namespace motesmith
