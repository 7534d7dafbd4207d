#include "target/meters/recorder.h"

#include <algorithm>
#include <cmath>

#include "base/cancel.h"

namespace motesmith {
namespace {

constexpr int kMostMeterBatches = 8;
constexpr double kSmallestMeterBatch = 5, kFirstMeterBatch = 20, kLargestMeterBatch = 1000;
// A few inferences may agree by luck, and stopping then would make the interval too narrow.
constexpr int kFewestToTrust = 10;
constexpr double kGuessedGapSeconds = 0.02;

class RepeatingMeter : public Meter {
 public:
  RepeatingMeter(std::unique_ptr<Recorder> recorder, const MeterEffort& effort, std::string place)
      : recorder_(std::move(recorder)), effort_(effort), place_(std::move(place)) {}

  MeteredEnergy measure(const RunInferences& run, double inference_s,
                        const std::stop_token& cancel) override {
    EnergyAnalysis analysis(place_);
    MeterBatch batch{.inference_s = inference_s, .period_s = 2 * inference_s + kGuessedGapSeconds};
    double wanted = kFirstMeterBatch, asked = 0, left_s = effort_.max_time_s;
    for (int round = 0; round < kMostMeterBatches; ++round) {
      throw_if_cancelled(cancel);
      batch.count = static_cast<int>(
          std::clamp(std::min(wanted, left_s / batch.period_s), kSmallestMeterBatch, kLargestMeterBatch));
      analysis.add(recorder_->record(batch, run, cancel), batch);
      batch.period_s = analysis.period_s().value_or(batch.period_s);
      asked += batch.count;
      left_s -= batch.count * batch.period_s;

      const double growth = growth_needed(analysis);
      if (growth <= 1 || left_s < kSmallestMeterBatch * batch.period_s) break;
      // Asking for a fifth more than the noisy estimate usually saves a round.
      wanted = asked * (1.2 * growth - 1);
    }
    return analysis.result();
  }

 private:
  // Returns the factor by which the number of inferences should grow.
  double growth_needed(const EnergyAnalysis& analysis) const {
    if (analysis.inferences() < kFewestToTrust)
      return 1.0 * kFewestToTrust / std::max(analysis.inferences(), 2);
    return std::pow(analysis.relative_scatter() / effort_.precision, 2);
  }

  std::unique_ptr<Recorder> recorder_;
  MeterEffort effort_;
  std::string place_;
};

}  // namespace

std::unique_ptr<Meter> repeating_meter(std::unique_ptr<Recorder> recorder, const MeterEffort& effort,
                                       const std::string& place) {
  return std::make_unique<RepeatingMeter>(std::move(recorder), effort, place);
}

}  // namespace motesmith
