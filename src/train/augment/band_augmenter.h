#pragma once

#include "train/augment/augment.h"

namespace motesmith {

// Says which two neighbouring bands a band is interpolated from.
struct BandSource {
  int band;
  float next_share;
};
// Returns the source of each band when all frequencies are multiplied by `factor`. `edges` are as in
// BandAugmenter::Bands.
std::vector<BandSource> warped_bands(std::span<const int> edges, double factor);

// Returns the logarithm of each band's gain in power: a few slow waves over the bands, as a microphone has.
std::vector<float> band_gains(float log_gain, double colouring, int bands, Random& random);

// Does to a sound's log bands what `augment` does to its samples, with no further FFT. A gain is an offset, a
// change of speed stretches time and moves the bands, and the power of noise adds to that of the sound.
class BandAugmenter {
 public:
  struct Bands {
    int frames = 0, channels = 0;
    // These are the triangles' corners, in any unit of frequency. Band b peaks at edge b + 1.
    std::vector<int> edges;
    float floor = 0;  // No band has less power.
    // These are frames of noise of variance 1, as many as the caller likes.
    std::vector<float> noise;
  };
  explicit BandAugmenter(Bands bands);

  // Both arrays are [frames, channels * bands] natural logarithms of power.
  void augment(const float* recorded, const Augmentation& amounts, Random& random, float* out);

 private:
  std::vector<float> log_variances(const float* recorded);

  Bands of_;
  int bands_, width_;
  std::vector<float> work_, noise_;
};

}  // namespace motesmith
