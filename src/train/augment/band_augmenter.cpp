#include "train/augment/band_augmenter.h"

#include <algorithm>
#include <cmath>
#include <complex>

#include "simd/layout.h"
#include "simd/vectors.h"

namespace motesmith {

std::vector<float> band_gains(float log_gain, double colouring, int bands, Random& random) {
  constexpr int kWaves = 4;
  std::vector<float> gains(bands, log_gain);
  for (int wave = 1; colouring > 0 && wave <= kWaves; ++wave) {
    const double size = 4 * random.uniform(-colouring, colouring) / std::sqrt(wave);
    const std::complex<double> turn = std::polar(1.0, std::numbers::pi * wave / bands);
    std::complex<double> phase = size * std::polar(1.0, std::numbers::pi * wave / bands / 2);
    for (float& gain : gains) {
      gain += static_cast<float>(phase.real());
      phase *= turn;
    }
  }
  return gains;
}

BandAugmenter::BandAugmenter(Bands bands)
    : of_(std::move(bands)),
      bands_(static_cast<int>(of_.edges.size()) - 2),
      width_(of_.channels * bands_),
      work_(of_.frames * width_ + kVectorSlack),
      noise_(work_.size()) {}

// A band then holds what lay at another frequency, which is usually between two peaks.
std::vector<BandSource> warped_bands(std::span<const int> edges, double factor) {
  const std::span<const int> peaks = edges.subspan(1, edges.size() - 2);
  std::vector<BandSource> sources;
  sources.reserve(peaks.size());
  int below = 0;
  for (const int peak : peaks) {
    const double hz = peak / factor;
    while (below + 2 < std::ssize(peaks) && peaks[below + 1] <= hz) ++below;
    const double share = (hz - peaks[below]) / std::max(peaks[below + 1] - peaks[below], 1);
    sources.push_back({below, static_cast<float>(std::clamp(share, 0.0, 1.0))});
  }
  return sources;
}

// A band's power is a density, so a channel's variance is their mean, weighted by width.
std::vector<float> BandAugmenter::log_variances(const float* recorded) {
  const int count = of_.frames * width_;
  std::copy_n(recorded, count, work_.begin());
  simd::exp(work_.data(), count, work_.data());
  std::vector<float> powers(width_ + kVectorSlack), logs(of_.channels);
  simd::add_rows(work_.data(), of_.frames, width_, 1.0F / static_cast<float>(of_.frames), powers.data());
  for (int channel = 0; channel < of_.channels; ++channel) {
    double sum = 0, widths = 0;
    for (int band = 0; band < bands_; ++band) {
      const double width = std::max(of_.edges[band + 2] - of_.edges[band], 1);
      sum += width * powers[channel * bands_ + band];
      widths += width;
    }
    logs[channel] = static_cast<float>(std::log(sum / widths));
  }
  return logs;
}

void BandAugmenter::augment(const float* recorded, const Augmentation& amounts, Random& random, float* out) {
  const double speed = 1 + random.uniform(-amounts.speed, amounts.speed), half = (of_.frames - 1) / 2.0;
  const double middle = half + random.uniform(-amounts.shift, amounts.shift) * of_.frames;
  const auto log_gain = static_cast<float>(2 * std::log1p(random.uniform(-amounts.gain, amounts.gain)));
  // The samples' noise is uniform, so its variance is a third of its bound squared.
  const double bound = random.uniform(0, 2 * amounts.noise);
  const auto log_noise = static_cast<float>(std::log(bound * bound / 3 + 1e-12));
  const std::vector<float> variances = log_variances(recorded);
  const std::vector<BandSource> sources = warped_bands(
      of_.edges, amounts.warp > 0 ? speed * (1 + random.uniform(-amounts.warp, amounts.warp)) : speed);
  const std::vector<float> log_gains = band_gains(log_gain, amounts.colouring, bands_, random);
  const size_t noise_frames = of_.noise.size() / width_, first_noise = random.below(noise_frames);

  for (int frame = 0, at = 0; frame < of_.frames; ++frame) {
    // A blend of two frames would be smoother than any real one, so the nearest is taken.
    const auto nearest = static_cast<int>(std::lround(middle + (frame - half) * speed));
    const float* from = recorded + std::clamp(nearest, 0, of_.frames - 1) * width_;
    const float* white = &of_.noise[(first_noise + frame) % noise_frames * width_];
    for (int channel = 0; channel < of_.channels; ++channel, from += bands_) {
      const float level = log_noise + variances[channel];
      const float* gain = log_gains.data();
      for (const auto& [band, next_share] : sources) {
        noise_[at] = *white++ + level;
        work_[at] = from[band] + next_share * (from[band + 1] - from[band]) + *gain++ - noise_[at];
        ++at;
      }
    }
  }
  // log(sound + noise) = log(noise) + softplus(log(sound) - log(noise))
  const int count = of_.frames * width_;
  simd::softplus(work_.data(), count, work_.data());
  const float least = std::log(of_.floor);
  for (int i = 0; i < count; ++i) out[i] = std::max(work_[i] + noise_[i], least);
}

}  // namespace motesmith
