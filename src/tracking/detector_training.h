#pragma once

#include <stop_token>

#include "problem/training.h"
#include "tracking/training_views.h"
#include "train/trainer.h"

namespace motesmith {

// Trains a point's detector on views of some clips.
class DetectorTraining {
 public:
  // The views' size suits these clips.
  DetectorTraining(const Point& point, const std::vector<int>& shape, const std::vector<Clip>& clips,
                   uint64_t seed);

  // Views are drawn at random, so an epoch is a fixed number of them.
  int epochs() const { return options_.epochs; }
  void set_epochs(int epochs) { options_.epochs = epochs; }
  double epoch_work() const;

  // Both networks are int8. Random weights cost on the device what trained ones do.
  Graph untrained() const;
  // `passes_rung`, if set, gets the network at each rung. The result has none if that returns false.
  Trained trained(const std::vector<Clip>& clips, const FitRequest& request,
                  const std::function<bool(const Graph&)>& passes_rung) const;

 private:
  ViewOptions views_;
  Graph network_;
  TrainingOptions options_;
};

}  // namespace motesmith
