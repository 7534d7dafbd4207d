#pragma once

#include "data/dataset.h"
#include "data/signal/series.h"

namespace motesmith {

// Collects the sample rate of each labelled interval of the recordings.
class RateSurvey {
 public:
  void add(const std::string& recording, const Series& series, const std::vector<Span>& spans);

  // Returns the rate to resample the recordings to, or 0 if they agree. If the rate depends on the label, any
  // resampling leaves a trace that a model could learn. That is an InputError, or only a warning once the
  // task has set data.resample_hz.
  double common_hz(const DataOptions& options, std::vector<std::string>& warnings) const;

 private:
  struct Stretch {
    std::string recording, label;
    double rate_hz = 0;
  };
  std::vector<Stretch> stretches_;
};

// Returns true if any part of the series has another rate than `rate_hz`.
bool strays_from(const Series& series, double rate_hz);

}  // namespace motesmith
