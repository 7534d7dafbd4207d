#pragma once

#include <optional>
#include <string>
#include <vector>

#include "target/meter.h"

namespace motesmith {

struct PowerSample {
  float watts = 0;
  bool marked = false;  // the marker pin is high
  bool lost = false;    // it stands for any number of samples that are missing or damaged
};

struct PowerTrace {
  double step_s = 0;
  std::vector<PowerSample> samples;
};

// What the board does during one recording.
struct MeterBatch {
  int count = 0;
  double inference_s = 0;
  double period_s = 0;  // roughly, from the start of one inference to the next
};

// Finds the inferences in traces, and gathers their energies.
//
// Each is integrated from just before its marker rises to the middle of the following gap, which takes in
// the samples that its edges split and the charge that refills the decoupling capacitors. The rest of that
// gap gives its idle power. No sample serves two inferences, so their scatter includes the idle's noise.
class EnergyTally {
 public:
  // `place` names the meter or the file in messages.
  explicit EnergyTally(std::string place) : place_(std::move(place)) {}

  // Throws an InputError if the marker does not show `batch`.
  void add(const PowerTrace& trace, const std::optional<MeterBatch>& batch);

  int inferences() const { return static_cast<int>(joules_.size()); }
  // The part of the margin that more inferences would shrink, as a share of the mean. It needs two.
  double relative_scatter() const;
  // Of the last trace that had two pulses.
  std::optional<double> period_s() const { return period_s_; }

  // Throws an InputError that says why, if there are too few inferences or they cost nothing.
  MeteredEnergy result() const;

 private:
  struct Pulse {
    int64_t begin = 0, end = 0;
  };

  static std::vector<Pulse> find_pulses(const PowerTrace& trace);
  void check_count(const PowerTrace& trace, int64_t pulses, const MeterBatch& batch) const;
  void check_length(double marked_s, double step_s, const MeterBatch& batch) const;
  bool integrate(const PowerTrace& trace, const Pulse& pulse, int64_t gap_before, int64_t gap_after);
  [[noreturn]] void fail_for_too_few() const;

  std::string place_;
  std::vector<double> joules_, idle_watts_;
  std::vector<double> unsettled_joules_;  // how much the result hangs on which half of the idle is used
  std::optional<double> period_s_;
  double unseen_share_ = 0;  // of pulses, where they are shorter than a step
  int64_t pulses_ = 0, crowded_ = 0, damaged_ = 0;
};

// Of at least one value.
double median_of(std::vector<double> values);

}  // namespace motesmith
