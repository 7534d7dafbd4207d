#pragma once

#include <optional>
#include <string>
#include <vector>

#include "target/meter.h"

namespace motesmith {

struct PowerSample {
  float watts = 0;
  bool marked = false;  // It is true while the marker pin is high.
  bool lost = false;    // Such a sample stands for any number that are missing or damaged.
};

struct PowerTrace {
  double step_s = 0;
  std::vector<PowerSample> samples;
};

// The inferences that the board runs during one recording.
struct MeterBatch {
  int count = 0;
  double inference_s = 0;
  double period_s = 0;  // This is roughly the time from the start of one inference to the next.
};

// Finds the inferences in power traces, and collects their energies.
//
// Each is integrated from just before its marker rises to the middle of the following gap. That includes the
// samples that its edges split, and the charge that refills the decoupling capacitors. The rest of the gap
// gives the idle power. No sample is used for two inferences, so their variance includes the noise of the
// idle power.
class EnergyAnalysis {
 public:
  // `place` names the meter or the file in messages.
  explicit EnergyAnalysis(std::string place) : place_(std::move(place)) {}

  // Throws an InputError if the marker's pulses do not match `batch`.
  void add(const PowerTrace& trace, const std::optional<MeterBatch>& batch);

  int inferences() const { return static_cast<int>(joules_.size()); }
  // Returns the part of the margin that more inferences would shrink, as a share of the mean. It needs two
  // inferences.
  double relative_scatter() const;
  // Returns the period in the last trace that had two pulses.
  std::optional<double> period_s() const { return period_s_; }

  // Throws an InputError with the cause if there are too few inferences, or if they used no energy.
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
  // Each is how much an energy changes with the half of the idle time that is used.
  std::vector<double> unsettled_joules_;
  std::optional<double> period_s_;
  double unseen_share_ = 0;  // If pulses are shorter than a sample, this share of them is missed.
  int64_t pulses_ = 0, crowded_ = 0, damaged_ = 0;
};

}  // namespace motesmith
