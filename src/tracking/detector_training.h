#pragma once

#include <stop_token>

#include "tracking/clips.h"
#include "train/trainer.h"

namespace motesmith {

// Trains a point's detector on pairs of frames from the clips, which must outlive it.
class DetectorTraining {
 public:
  DetectorTraining(const Point& point, const std::vector<int>& shape, const std::vector<Clip>& clips,
                   uint64_t seed);
  DetectorTraining(const DetectorTraining&) = delete;
  DetectorTraining& operator=(const DetectorTraining&) = delete;

  // Frames are drawn at random, so an epoch is a fixed number of them.
  int epochs() const { return options_.epochs; }
  void set_epochs(int epochs) { options_.epochs = epochs; }
  double epoch_work() const;

  // Both networks are int8. Random weights cost on the device what trained ones do.
  Graph untrained() const;
  // `passes_rung`, if set, gets the network at each rung. The result has none if that returns false.
  Trained trained(const std::function<bool(const Graph&)>& passes_rung, const std::stop_token& cancel) const;

 private:
  Graph network_;
  std::vector<std::pair<const Clip*, int>> frames_;
  TrainingOptions options_;
};

}  // namespace motesmith
