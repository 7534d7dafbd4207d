#pragma once

#include "graph/graph.h"

// These build filters and spectrograms of [time, channels] signals. Readings beyond +-1e12 are clamped.
namespace motesmith::ops {

enum class Pass { low, high };

// `cutoff` is a share of the sample rate in (0, 0.5), and `order` is 1 to 8. Each window starts in the steady
// state of its first row. Floats cannot keep a cutoff above 0.499 stable, so it counts as that.
Value butterworth(const Value& x, Pass pass, double cutoff, int order);

// Computes that in integers. x is floats, or 16-bit counts with a scale for each channel.
Value butterworth_fixed(const Value& x, const std::vector<float>& count_scales, Pass pass, double cutoff,
                        int order);

// Resamples at even steps of a shaft's angle, as ms_by_angle describes.
Value by_angle(const Value& x, int speed_channel, float slowest);

struct Framing {
  int length, step;
};
// Linear bands span 0 Hz to half the rate. Mel bands are HTK's, and start at 20 Hz or 1/200 of the rate.
enum class Spacing { linear, mel };

// Computes log(power + floor) in triangular bands of Hann-tapered frames, as [frames, channels * bands]. x is
// floats, or 16-bit counts of 1/32768. A band's power is a weighted mean of |FFT|^2 / sum(taper^2), so white
// noise gives its variance whatever the framing and bands. A band narrower than the FFT's rows interpolates
// between them.
Value log_bands(const Value& x, Framing framing, int bands, Spacing spacing, double rate_hz, float floor);

// Fixed-point log bands are 16-bit counts of this.
inline constexpr float kLogBandStep = 1.0F / 256;

// A reading less its offset is what a fixed-point spectrogram transforms. Each list has a value for each
// channel, or none.
struct BandInput {
  std::vector<float> count_scales;  // Floats have none.
  std::vector<float> offsets;
};

// Computes log_bands in integers, for frames of up to 8192 rows. Each frame has its own scale, so rounding
// adds noise at a fixed distance below the frame's mean power: about 70 dB for 512 rows, and 50 dB for 4096.
Value log_bands_fixed(const Value& x, const BandInput& input, Framing framing, int bands, Spacing spacing,
                      double rate_hz, float floor);

// Computes those bands for counts of 1/32768 with a 16-bit FFT, which is the fastest form on a core with the
// DSP instructions. Its noise is about 65 dB below the mean power of a frame of 512 rows.
Value log_bands_packed(const Value& x, Framing framing, int bands, Spacing spacing, double rate_hz,
                       float floor);

// Computes the first coefficients of the orthonormal DCT-II of each channel's bands, as [frames, channels *
// coefficients] floats. The bands are either floats or fixed-point ones.
Value cepstrum(const Value& log_bands, int bands, int coefficients);

}  // namespace motesmith::ops
