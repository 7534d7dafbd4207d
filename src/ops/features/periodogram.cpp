#include <bit>
#include <cmath>
#include <numeric>

#include "ops/define.h"
#include "ops/features/summary.h"
#include "ops/signal/fourier.h"

namespace motesmith::ops {
namespace {

bool gives_peak(const Node& node) { return node.integer("peak") != 0; }

TensorType periodogram_type(const Node& node) {
  const int length = signal_input(node).rows(), channels = node.in(0).channels(),
            size = transform_size(length);
  node.require(length >= kShortestPeriodogram, "the signal is too short");
  node.require(node.in(1) == floats({channels}), "needs a mean for each channel");
  node.require(node.in(2) == floats({length / 2}) && node.in(3) == floats({size / 4 + 1}),
               "its tables do not match the signal");
  return gives_peak(node) ? floats({channels}) : floats({size / 2 + 1, channels});
}

void lower_periodogram(const Node& node, Lowering& to) {
  constexpr int kBytes = sizeof(float);
  const int length = node.in(0).rows(), channels = node.in(0).channels(), size = transform_size(length);
  const Place out = to.out();
  to.loop(channels, [&](int loop) {
    const Place tapered = to.scratch(floats({size}));
    to.call(KERNEL(ms_taper)(walking(to.in(0), loop, kBytes), length, channels,
                             walking(to.in(1), loop, kBytes), to.in(2), tapered));
    if (length < size) to.call(KERNEL(ms_fill)(tapered + length * kBytes, 0, (size - length) * kBytes));
    to.call(KERNEL(ms_periodogram)(tapered, size, to.in(3), gives_peak(node) ? 0 : channels,
                                   walking(out, loop, kBytes)));
  });
}

Value make_periodogram(const Value& x, const Value& means, bool is_peak) {
  const int length = x->type.rows(), size = transform_size(length);
  const std::vector<double> hann = hann_taper(length), wave = cosines(size);
  // The taper includes the spectrum's scale, and undoes the kernel's doubling.
  const double unit = std::sqrt(2 * std::inner_product(hann.begin(), hann.end(), hann.begin(), 0.0) * size);
  std::vector<float> taper;
  for (int t = 1; t <= length / 2; ++t) taper.push_back(static_cast<float>(hann[t] / unit));
  const std::vector<float> quarter_wave(wave.begin(), wave.begin() + size / 4 + 1);
  return make(
      {&kPeriodogram,
       {x, means, constant(Tensor::of(taper), "taper"), constant(Tensor::of(quarter_wave), "cosines")},
       {{"peak", is_peak ? 1 : 0}}});
}

}  // namespace

// The tables are inputs, so a stored program does not depend on the host's sine.
extern const Op kPeriodogram{
    .name = "periodogram",
    .inputs = 4,
    .type = periodogram_type,
    .lower = lower_periodogram,
    .work =
        [](const Node& node) {
          const int size = transform_size(node.in(0).rows());
          return int64_t{size} * node.in(0).channels() * std::bit_width(1U * size) * 3 / 5;
        },
};

Value periodogram(const Value& x, const Value& means) { return make_periodogram(x, means, false); }
Value periodogram_peak(const Value& x, const Value& means) { return make_periodogram(x, means, true); }

}  // namespace motesmith::ops
