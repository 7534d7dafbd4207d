#include "data/alarms/mixer.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace motesmith {
namespace {

constexpr double kFadeS = 0.01;  // A cut with no fade would click.
constexpr std::array kEchoDelaysS{0.0297, 0.0371, 0.0411, 0.0437};

void add_piece(const Dataset& data, const Piece& piece, std::span<float> out) {
  const auto width = static_cast<ptrdiff_t>(data.channels.size());
  const double rate_hz = data.rate_hz, begin = piece.at_s * rate_hz, end = piece.end_s() * rate_hz;
  const auto first_row = static_cast<ptrdiff_t>(std::ceil(std::max(begin, 0.0)));
  const ptrdiff_t end_row = std::min(static_cast<ptrdiff_t>(end), std::ssize(out) / width);
  const double step = piece.is_reversed ? -piece.speed : piece.speed, fade_step = 1 / (kFadeS * rate_hz);
  const double last = piece.clip->rows.rows - 1.001;
  const float* source = data.row(piece.clip->rows, 0);
  double place = piece.source_s(static_cast<double>(first_row) / rate_hz) * rate_hz;
  for (ptrdiff_t row = first_row; row < end_row; ++row, place += step) {
    const double within = std::clamp(place, 0.0, last), now = static_cast<double>(row);
    const auto below = static_cast<ptrdiff_t>(within);
    const auto share = static_cast<float>(within - static_cast<double>(below));
    const float gain =
        piece.gain * static_cast<float>(std::min(std::min(now - begin, end - now) * fade_step, 1.0));
    for (ptrdiff_t channel = 0; channel < width; ++channel) {
      const float* pair = source + below * width + channel;
      out[row * width + channel] += gain * (pair[0] + share * (pair[width] - pair[0]));
    }
  }
}

// Schroeder's reverberator: comb filters side by side, whose delays share no factor.
void reverberate(const Scene& scene, double rate_hz, size_t width, std::span<float> sound) {
  const std::vector<float> dry(sound.begin(), sound.end());
  const auto direct = static_cast<float>(1 / std::sqrt(1 + scene.echo));
  for (float& sample : sound) sample *= direct;
  std::vector<float> echo(dry.size());
  for (const double delay_s : kEchoDelaysS) {
    const size_t delay = std::max<size_t>(std::lround(delay_s * rate_hz), 1) * width;
    const auto feedback = static_cast<float>(std::pow(1e-3, delay_s / scene.reverberation_s));
    const float gain =
        direct * static_cast<float>(std::sqrt(scene.echo * (1 - feedback * feedback) / kEchoDelaysS.size()));
    std::fill_n(echo.begin(), std::min(delay, echo.size()), 0.0F);
    for (size_t at = delay; at < dry.size(); ++at) {
      echo[at] = dry[at - delay] + feedback * echo[at - delay];
      sound[at] += gain * echo[at];
    }
  }
}

}  // namespace

void mix_samples(const Dataset& data, const Scene& scene, std::span<float> out) {
  std::ranges::fill(out, 0.0F);
  for (const Piece& piece : scene.voice) add_piece(data, piece, out);
  if (scene.echo > 0) reverberate(scene, data.rate_hz, data.channels.size(), out);
  for (const Piece& piece : scene.noise) add_piece(data, piece, out);
  for (float& sample : out) sample = as_16_bits(sample);
}

}  // namespace motesmith
