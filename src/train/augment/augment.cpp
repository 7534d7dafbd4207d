#include "train/augment/augment.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "simd/layout.h"
#include "simd/normalization.h"

namespace motesmith {
namespace {

using Matrix = std::array<std::array<double, 3>, 3>;

double within(Random& random, double most) { return random.uniform(-most, most); }

// This is Rodrigues' rotation formula.
Matrix random_rotation(Random& random, double most_degrees) {
  std::array<double, 3> axis{random.normal(), random.normal(), random.normal()};
  const double norm = std::hypot(axis[0], axis[1], axis[2]);
  for (double& part : axis) part /= norm;
  const double angle = within(random, most_degrees) * std::numbers::pi / 180;
  const auto [x, y, z] = axis;
  const Matrix cross{{{0, -z, y}, {z, 0, -x}, {-y, x, 0}}};
  Matrix rotation{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      rotation[i][j] = (i == j ? std::cos(angle) : 0) + std::sin(angle) * cross[i][j] +
                       (1 - std::cos(angle)) * axis[i] * axis[j];
    }
  }
  return rotation;
}

// Interpolates with a Catmull-Rom spline, since a straight line between rows would dull the high frequencies
// that features measure.
void resample(const float* rows, int last_row, int channels, double position, float* out) {
  // Truncating is quicker than std::floor, and no position further before the first row differs from it.
  const double from_before = std::max(position + 2, 0.0);
  const int row = static_cast<int>(from_before) - 2;
  const auto at = [&](int index) {
    return rows + static_cast<ptrdiff_t>(std::clamp(index, 0, last_row)) * channels;
  };
  const float *a = at(row - 1), *b = at(row), *c = at(row + 1), *d = at(row + 2);
  const auto t = static_cast<float>(from_before - (row + 2));
  const float from_a = -0.5F * t * (1 - t) * (1 - t), from_c = t * (0.5F + t * (2 - 1.5F * t)),
              from_d = -0.5F * t * t * (1 - t);
  for (int i = 0; i < channels; ++i)
    out[i] = b[i] + from_a * (a[i] - b[i]) + from_c * (c[i] - b[i]) + from_d * (d[i] - b[i]);
}

void scale_motion(float* x, int length, int channels, float gain, float noise, Random& random) {
  std::vector<float> moments(2 * channels + kVectorSlack);
  simd::moments(x, length, channels, moments.data());
  for (float& variance : std::span(moments).subspan(channels, channels))
    variance = noise * std::sqrt(variance);
  simd::scale_and_add_noise(x, length, channels, moments.data(), gain, &moments[channels],
                            static_cast<uint32_t>(random.next()));
}

// The filter passes a constant unchanged, so gravity stays as it is. A long window may get a longer one,
// which moves narrower bands, as a machine's resonances do. A linear model could learn to ignore a few taps
// alone.
void colour(float* x, int length, int channels, double amount, Random& random) {
  constexpr int kFewestTaps = 4, kMostTaps = 32, kRowsForEachTap = 32;
  const int taps = random.between(kFewestTaps, std::clamp(length / kRowsForEachTap, kFewestTaps, kMostTaps));
  const std::vector<float> given(x, x + length * channels);
  for (int lag = 1; lag <= taps; ++lag) {
    const auto tap = static_cast<float>(within(random, amount) / std::sqrt(taps));
    for (int at = lag * channels; at < length * channels; ++at)
      x[at] += tap * (given[at - lag * channels] - given[at]);
  }
}

}  // namespace

void augment(const Dataset& data, Window window, int length, std::span<const Triad> triads,
             const Augmentation& amounts, Random& random, float* out) {
  const int channels = static_cast<int>(data.channels.size());
  const double speed = 1 + within(random, amounts.speed), half = (length - 1) / 2.0;
  const double middle = window.offset + half + within(random, amounts.shift) * length;
  const Segment& segment = data.segments[window.segment];
  const float* rows = data.row(segment, 0);
  for (int t = 0; t < length; ++t)
    resample(rows, segment.rows - 1, channels, middle + (t - half) * speed, out + t * channels);
  if (amounts.colouring > 0) colour(out, length, channels, amounts.colouring, random);
  const auto gain = static_cast<float>(1 + within(random, amounts.gain));
  scale_motion(out, length, channels, gain, static_cast<float>(random.uniform(0, 2 * amounts.noise)), random);

  const Matrix rotation = random_rotation(random, amounts.rotation_degrees);
  for (float* row = out; row < out + length * channels; row += channels) {
    for (const Triad& triad : triads) {
      const double x = row[triad.channels[0]], y = row[triad.channels[1]], z = row[triad.channels[2]];
      for (int i = 0; i < 3; ++i) {
        row[triad.channels[i]] =
            static_cast<float>(rotation[i][0] * x + rotation[i][1] * y + rotation[i][2] * z);
      }
    }
  }
}

}  // namespace motesmith
