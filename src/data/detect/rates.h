#pragma once

#include "data/dataset.h"
#include "data/signal/series.h"

namespace motesmith {

// The rates at which the labelled stretches of the recordings were sampled.
class RateSurvey {
 public:
  void add(const std::string& recording, const Series& series, const std::vector<Span>& spans);

  // The rate to bring all the recordings to, or 0 if they agree. Where the rate goes with the label, any
  // resampling leaves a trace that a model could learn. That is an InputError or, once the task has chosen a
  // rate, a warning.
  double common_hz(const DataOptions& options, std::vector<std::string>& warnings) const;

 private:
  struct Stretch {
    std::string recording, label;
    double rate_hz = 0;
  };
  std::vector<Stretch> stretches_;
};

// Whether any part of the series is at another rate than this.
bool strays_from(const Series& series, double rate_hz);

}  // namespace motesmith
