#pragma once

#include "train/augment/augment.h"

namespace motesmith {

// Does to a sound's log bands what `augment` does to its samples, with no further FFT. A gain is an offset, a
// change of speed stretches time and moves the bands, and the power of noise adds to that of the sound.
class BandAugmenter {
 public:
  struct Bands {
    int frames = 0, channels = 0;
    // These are the triangles' corners, in any unit of frequency. Band b peaks at edge b + 1.
    std::vector<int> edges;
    float floor = 0;  // No band has less power.
    // These are frames of white noise of variance 1, as many as the caller likes.
    std::vector<float> noise;
  };
  explicit BandAugmenter(Bands bands);

  // Both arrays are [frames, channels * bands] natural logarithms of power.
  void augment(const float* recorded, const Augmentation& amounts, Random& random, float* out);

 private:
  struct Source {
    int band;
    float next_share;
  };
  std::vector<Source> sources_at(double speed) const;
  std::vector<float> log_variances(const float* recorded);

  Bands of_;
  int bands_, width_;
  std::vector<float> work_, noise_;
};

}  // namespace motesmith
