#include "target/meters/analysis.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include <boost/math/distributions/students_t.hpp>
#include "base/error.h"
#include "base/statistics.h"
#include "base/units.h"

namespace motesmith {
namespace {

// A gap needs three samples for the tail, two for the idle power and one before the next edge.
constexpr int64_t kFewestGapSamples = 6;
// Using more of a gap than this, or than two inferences' length, would only add noise.
constexpr double kAmpleGapSeconds = 0.02;

constexpr const char* kMarkerRemedy =
    "Check that the board's marker pin reaches the input that is read, and that the grounds are joined.";

// The margin is half the width of the mean's 95% confidence interval.
struct MeanInterval {
  double mean, margin;
};

MeanInterval mean_interval(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double t = quantile(boost::math::students_t(count - 1), 0.975);
  return {mean, t * std::sqrt(squares / (count - 1) / count)};
}

double mean_watts(std::span<const PowerSample> samples) {
  double total = 0;
  for (const PowerSample& sample : samples) total += sample.watts;
  return total / static_cast<double>(samples.size());
}

}  // namespace

std::vector<EnergyAnalysis::Pulse> EnergyAnalysis::find_pulses(const PowerTrace& trace) {
  std::vector<Pulse> pulses;
  for (int64_t at = 0; at < std::ssize(trace.samples); ++at) {
    if (!trace.samples[at].marked) continue;
    if (pulses.empty() || pulses.back().end != at) pulses.push_back({.begin = at});
    pulses.back().end = at + 1;
  }
  return pulses;
}

void EnergyAnalysis::add(const PowerTrace& trace, const std::optional<MeterBatch>& batch) {
  const std::vector<Pulse> pulses = find_pulses(trace);
  if (batch) check_count(trace, std::ssize(pulses), *batch);
  pulses_ += std::ssize(pulses);
  if (pulses.size() < 2) return;

  std::vector<double> lengths, gaps;
  for (size_t i = 0; i < pulses.size(); ++i) {
    lengths.push_back(static_cast<double>(pulses[i].end - pulses[i].begin));
    if (i > 0) gaps.push_back(static_cast<double>(pulses[i].begin - pulses[i - 1].end));
  }
  const double length = median(lengths, Middle::lower);
  double gap = median(gaps, Middle::lower);
  if (length == 1 && !batch) {
    throw InputError(place_, "the marker's pulses last one sample, so some may fall between samples",
                     "Record at a higher rate.");
  }
  if (length == 1 && batch && batch->inference_s < trace.step_s) {
    // An apparent gap may hide short inferences, but their count bounds the true gap.
    unseen_share_ = 1 - batch->inference_s / trace.step_s;
    gap = std::min(gap, static_cast<double>(pulses.back().begin - pulses[0].end) / (batch->count - 1) - 1);
  }
  period_s_ = (length + gap) * trace.step_s;

  const auto usual = static_cast<int64_t>(std::min(
      gap, std::max({2 * length, kAmpleGapSeconds / trace.step_s, static_cast<double>(kFewestGapSamples)})));
  std::vector<double> used_lengths;
  for (size_t i = 0; i < pulses.size(); ++i) {
    const int64_t before = i == 0 ? usual : pulses[i].begin - pulses[i - 1].end;
    const int64_t after = i + 1 == pulses.size() ? usual : pulses[i + 1].begin - pulses[i].end;
    if (integrate(trace, pulses[i], std::min(before, usual), std::min(after, usual))) {
      used_lengths.push_back(lengths[i]);
    }
  }
  if (batch && !used_lengths.empty())
    check_length(median(used_lengths, Middle::lower) * trace.step_s, trace.step_s, *batch);
}

void EnergyAnalysis::check_count(const PowerTrace& trace, int64_t pulses, const MeterBatch& batch) const {
  // A dropout can hide pulses, or split one in two.
  const int64_t dropouts = std::ranges::count(trace.samples, true, &PowerSample::lost);
  const bool should_see_some = dropouts == 0 && batch.inference_s >= trace.step_s;
  if ((pulses == 0 && should_see_some) || pulses > batch.count + dropouts) {
    throw InputError(place_,
                     fmt::format("{} inferences ran, but the marker rose {} times", batch.count, pulses),
                     kMarkerRemedy);
  }
}

void EnergyAnalysis::check_length(double marked_s, double step_s, const MeterBatch& batch) const {
  if (marked_s >= batch.inference_s / 2 - step_s && marked_s <= 2 * batch.inference_s + 4 * step_s) return;
  throw InputError(place_,
                   fmt::format("an inference takes {}, but the marker's pulses last {}",
                               format_seconds(batch.inference_s), format_seconds(marked_s)),
                   "Check that this board's marker pin is what is recorded, and the board's clock_mhz.");
}

bool EnergyAnalysis::integrate(const PowerTrace& trace, const Pulse& pulse, int64_t gap_before,
                               int64_t gap_after) {
  if (std::min(gap_before, gap_after) < kFewestGapSamples) {
    ++crowded_;
    return false;
  }
  // The core wakes a little before it raises the marker.
  const auto lead = [](int64_t gap) { return std::max<int64_t>(1, gap / 10); };
  const int64_t first = pulse.begin - lead(gap_before), last = pulse.end + gap_after - lead(gap_after);
  if (first < 0 || last > std::ssize(trace.samples)) return false;
  // The sample that ends the gap counts too, since a damaged one can pass for the next pulse.
  const int64_t checked = std::min(pulse.end + gap_after + 1, std::ssize(trace.samples)) - first;
  if (std::ranges::any_of(std::span(trace.samples).subspan(first, checked), &PowerSample::lost)) {
    ++damaged_;
    return false;
  }

  const auto whole = std::span(trace.samples).subspan(first, last - first);
  const auto busy = whole.first(pulse.end + gap_after / 2 - first), idle = whole.subspan(busy.size());
  const double busy_s = static_cast<double>(busy.size()) * trace.step_s;
  const size_t half = idle.size() / 2;
  idle_watts_.push_back(mean_watts(idle));
  joules_.push_back((mean_watts(busy) - idle_watts_.back()) * busy_s);
  unsettled_joules_.push_back((mean_watts(idle.first(half)) - mean_watts(idle.last(half))) * busy_s);
  return true;
}

double EnergyAnalysis::relative_scatter() const {
  const MeanInterval joules = mean_interval(joules_);
  return joules.margin == 0 ? 0 : joules.margin / std::abs(joules.mean);
}

void EnergyAnalysis::fail_for_too_few() const {
  if (crowded_ > damaged_) {
    throw InputError(
        place_, fmt::format("the gaps between inferences are shorter than {} samples", kFewestGapSamples),
        "Let the board idle for longer between them, or record at a higher rate.");
  }
  if (damaged_ > 0) {
    throw InputError(place_, fmt::format("samples were lost in {} of {} inferences", damaged_, pulses_),
                     "Record again on a less busy computer, with the meter on a USB port of its own.");
  }
  throw InputError(
      place_, fmt::format("the marker shows {} whole inferences, and at least 2 are needed", inferences()),
      pulses_ < 2 ? kMarkerRemedy : "Record for longer, with idle time at both ends.");
}

MeteredEnergy EnergyAnalysis::result() const {
  if (inferences() < 2) fail_for_too_few();
  const MeanInterval joules = mean_interval(joules_), unsettled = mean_interval(unsettled_joules_);
  if (joules.mean <= 0) {
    throw InputError(
        place_, "the board draws no more during an inference than between them",
        "Check that the board sleeps while it waits, that the marker is high during an inference, "
        "and that the current is measured the right way round.");
  }
  // Repetition cannot shrink two errors. One is a tail that outlasts the gap, which shows as an idle power
  // that is still falling. The other comes from seeing only the short pulses that meet a sample, which
  // favours the more expensive ones.
  const double tail = std::abs(unsettled.mean) > 2 * unsettled.margin ? 2 * std::abs(unsettled.mean) : 0;
  return {.microjoules = 1e6 * joules.mean,
          .margin_uj = 1e6 * (joules.margin + tail + unseen_share_ * joules.mean),
          .idle_mw = 1e3 * mean_interval(idle_watts_).mean,
          .inferences = inferences()};
}

}  // namespace motesmith
