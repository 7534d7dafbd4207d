#include "windowed/front_ends/kernel_bank.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/statistics.h"
#include "compile/interpreter.h"
#include "data/windows.h"
#include "ops/features/random_kernels.h"
#include "ops/ops.h"
#include "train/labelled_rows.h"
#include "train/scaling/distribution.h"
#include "windowed/front_ends/program_input.h"

namespace motesmith {
namespace {

constexpr size_t kSampledWindows = 64;
constexpr double kGoldenStep = 0.6180339887;
// The range of a mix is that of all but this share of its values, with some room.
constexpr double kClampedShare = 0.002, kMixRoom = 1.25;

using CountSignal = std::vector<int16_t>;

std::vector<Window> sample_windows(const Dataset& data, int length, Random& random) {
  std::vector<Window> windows = cut_windows(data, {length, std::max(length / 2, 1)}, Split::train);
  random.shuffle(windows);
  windows.resize(std::min(windows.size(), kSampledWindows));
  return windows;
}

// The sensor's own counts serve as they are. Floats fill half of the 16 bits.
Graph counts_graph(const Dataset& data, const Value& window, const std::vector<Window>& windows) {
  if (window->type.element == Element::i16) return {{window}, {window}};
  std::vector<float> readings, centres, gains;
  for (const Window& one : windows)
    std::copy_n(data.row(data.segments[one.segment], one.offset), window->type.count(),
                std::back_inserter(readings));
  for (size_t c = 0; c < data.channels.size(); ++c) {
    const Distribution channel =
        distribution_of(even_sample(column_of(readings, data.channels.size(), c), 8191));
    const double reach = std::max(channel.high - channel.mean, channel.mean - channel.low);
    centres.push_back(static_cast<float>(channel.mean));
    gains.push_back(reach > 1e-30 ? static_cast<float>(16384 / reach) : 0);
  }
  return {{window}, {named(ops::to_counts(named(ops::clean(window), "readings"), centres, gains), "counts")}};
}

int16_t scaling_of(const std::vector<float>& shares) {
  const double mean = std::reduce(shares.begin(), shares.end(), 0.0) / static_cast<double>(shares.size());
  double squares = 0;
  for (const float share : shares) squares += (share - mean) * (share - mean);
  const double deviation = std::sqrt(squares / static_cast<double>(shares.size())) + 0.001;
  return static_cast<int16_t>(std::min(static_cast<int>(256 * mean), 255) << 8 |
                              std::clamp<int>(static_cast<int>(std::lround(0.5 / deviation)), 1, 255));
}

}  // namespace

// The kernels for one length of window, so far.
class KernelBank::Draw {
 public:
  Draw(const KernelBank& bank, const Value& window, bool differences)
      : random_(bank.seed_),
        length_(window->type.rows()),
        channels_(bank.channels_.count),
        has_differences_(differences) {
    const std::vector<Window> windows = sample_windows(bank.data_, length_, random_);
    to_counts = counts_graph(bank.data_, window, windows);
    Interpreter host(compile(to_counts));
    std::vector<float> all;
    for (const Window& one : windows) {
      host.call(kRunEntry, program_input_of(bank, one).data());
      std::ranges::copy(examples_.emplace_back(from_bytes<int16_t>(host.output())), std::back_inserter(all));
    }
    for (int c = 0; c < channels_; ++c)
      deviations_.push_back(
          distribution_of(even_sample(column_of(all, channels_, c), 8191)).standard_deviation);
    dilation_place_ = random_.uniform();
    quantile_ = random_.uniform();
  }

  std::span<const ops::RandomKernel> first(size_t count) {
    while (kernels_.size() < count) add_group();
    return std::span(kernels_).first(count);
  }

  Graph to_counts;

 private:
  // Each example's mix, with a margin of zeros on either side.
  struct Mixed {
    ops::ChannelMix mix;
    std::vector<CountSignal> signals;
  };

  Bytes program_input_of(const KernelBank& bank, Window window) const {
    const float* readings = bank.data_.row(bank.data_.segments[window.segment], window.offset);
    return front_end_input({readings, size_t{1} * length_ * channels_}, Medium::signal,
                           bank.channels_.count_scales);
  }

  // Its channels have equal standard deviations, and random signs.
  ops::ChannelMix drawn_terms(bool differences) {
    std::vector<int> order(channels_);
    std::iota(order.begin(), order.end(), 0);
    random_.shuffle(order);
    std::erase_if(order, [&](int c) { return deviations_[c] == 0; });
    const double most = std::min<double>(static_cast<double>(order.size()), MS_MIX_CHANNELS);
    order.resize(std::min(order.size(), static_cast<size_t>(std::pow(most + 1, random_.uniform()))));
    std::ranges::sort(order);
    double least = INFINITY;
    for (const int c : order) least = std::min(least, deviations_[c]);
    ops::ChannelMix mix{0, 0, differences};
    for (size_t i = 0; i < order.size(); ++i) {
      const int weight =
          std::max(static_cast<int>(int{MS_MIX_MOST_WEIGHT} * least / deviations_[order[i]]), 1);
      mix[MS_MIX_TERMS + i] = 256 * (i > 0 && random_.below(2) == 0 ? -weight : weight) + order[i];
    }
    return mix;
  }

  // Chooses the shift and the offset at which the mix just fits.
  Mixed fitted(ops::ChannelMix mix) const {
    constexpr int kSafeShift = 18;  // No sum is clamped after this one.
    for (int shift = kSafeShift, round = 0; round < 2; ++round) {
      mix[MS_MIX_SHIFT] = shift;
      std::vector<float> values;
      CountSignal signal(length_);
      for (const CountSignal& example : even_sample(examples_, std::max(16384 / length_, 8))) {
        ms_mix_channels(example.data(), length_, channels_, mix.data(), signal.data());
        values.insert(values.end(), signal.begin(), signal.end());
      }
      const double mean = std::reduce(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
      for (float& value : values) value = std::abs(value - static_cast<float>(mean));
      const double reach =
          kMixRoom * nth_smallest(values, static_cast<size_t>((1 - kClampedShare) *
                                                              static_cast<double>(values.size()))) +
          1;
      const int finer = std::clamp(static_cast<int>(std::log2(int{MS_MIX_LIMIT} / reach)), 0, shift);
      mix[MS_MIX_SHIFT] = shift -= finer;
      mix[MS_MIX_OFFSET] = mix[MS_MIX_DIFFERENCES] != 0
                               ? 0
                               : static_cast<int32_t>(std::ldexp(mix[MS_MIX_OFFSET] + mean, finer));
    }
    Mixed mixed{mix};
    for (const CountSignal& example : examples_)
      ms_mix_channels(example.data(), length_, channels_, mix.data(),
                      &mixed.signals.emplace_back(2 * length_)[length_ / 2]);
    return mixed;
  }

  const Mixed& next_mix() {
    // The first kernels differ in everything, so that a small bank is varied. Later ones share more work.
    if (groups_ % (kernels_.size() < 128 ? 1 : 4) != 0 && last_mix_) return *last_mix_;
    const ops::ChannelMix terms = drawn_terms(has_differences_ && mixes_drawn_++ % 2 == 1);
    if (mixes_.size() > kMostKeptMixes) mixes_.clear();
    if (!mixes_.contains(terms)) mixes_[terms] = fitted(terms);
    return *(last_mix_ = &mixes_.at(terms));
  }

  int drawn_taps() {
    std::vector<int> taps(MS_KERNEL_TAPS);
    std::iota(taps.begin(), taps.end(), 0);
    random_.shuffle(taps);
    return taps[0] | taps[1] << 4 | taps[2] << 8;
  }

  // As in MiniRocket, dilations are log-uniform, and thresholds are quantiles of one example's outputs.
  void add_group() {
    const Mixed& mixed = next_mix();
    ++groups_;
    dilation_place_ = std::fmod(dilation_place_ + kGoldenStep, 1);
    const int most = (length_ - 1) / (MS_KERNEL_TAPS - 1);
    ops::RandomKernel kernel{mixed.mix, std::min(static_cast<int>(std::pow(most + 1, dilation_place_)), most),
                             random_.below(2) == 0};
    const int reach = 4 * kernel.dilation, count = kernel.is_padded ? length_ : length_ - 2 * reach;
    const int first = length_ / 2 - (kernel.is_padded ? reach : 0);
    std::vector<CountSignal> thirds(examples_.size(), CountSignal(count));
    for (size_t e = 0; e < thirds.size(); ++e)
      ms_tap_thirds(&mixed.signals[e][first], count, kernel.dilation, thirds[e].data());

    for (size_t left = std::clamp<size_t>(kernels_.size() / 16, 2, 8); left > 0; --left) {
      const int chosen = drawn_taps();
      kernel.values[MS_KERNEL_CHOSEN] = static_cast<int16_t>(chosen);
      const auto taps_of = [&](size_t e) {
        const auto tap = [&](int shift) {
          return &mixed.signals[e][first + (chosen >> shift & 15) * kernel.dilation];
        };
        return std::array{tap(0), tap(4), tap(8)};
      };
      const size_t example = random_.below(examples_.size());
      set_thresholds(kernel, taps_of(example), thirds[example]);
      std::array<std::vector<float>, MS_KERNEL_FEATURES> shares;
      for (size_t e = 0; e < examples_.size(); ++e) {
        std::array<int32_t, MS_KERNEL_FEATURES> above{};
        ms_count_above(taps_of(e).data(), thirds[e].data(), count, &kernel.values[MS_KERNEL_THRESHOLDS],
                       above.data());
        for (size_t i = 0; i < above.size(); ++i)
          shares[i].push_back(static_cast<float>(above[i]) / static_cast<float>(count));
      }
      std::ranges::transform(shares, &kernel.values[MS_KERNEL_SCALINGS], scaling_of);
      kernels_.push_back(kernel);
    }
  }

  void set_thresholds(ops::RandomKernel& kernel, const std::array<const int16_t*, 3>& taps,
                      const CountSignal& thirds) {
    constexpr size_t kMostOutputs = 255;
    std::vector<float> outputs(std::min(thirds.size(), kMostOutputs));
    for (size_t i = 0; i < outputs.size(); ++i) {
      const size_t t = i * thirds.size() / outputs.size();
      outputs[i] = static_cast<float>(taps[0][t] + taps[1][t] + taps[2][t] - thirds[t]);
    }
    std::ranges::sort(outputs);
    quantile_ = std::fmod(quantile_ + kGoldenStep, 1);
    for (int i = 0; i < MS_KERNEL_FEATURES; ++i) {
      const double place = (i + quantile_) / int{MS_KERNEL_FEATURES} * static_cast<double>(outputs.size());
      kernel.values[MS_KERNEL_THRESHOLDS + i] = static_cast<int16_t>(outputs[static_cast<size_t>(place)]);
    }
  }

  static constexpr size_t kMostKeptMixes = 32;

  Random random_;
  int length_, channels_;
  bool has_differences_;
  std::vector<CountSignal> examples_;
  std::vector<double> deviations_;
  std::map<ops::ChannelMix, Mixed> mixes_;
  const Mixed* last_mix_ = nullptr;
  int groups_ = 0, mixes_drawn_ = 0;
  double dilation_place_ = 0, quantile_ = 0;
  std::vector<ops::RandomKernel> kernels_;
};

KernelBank::KernelBank(const Dataset& data, Channels channels, uint64_t seed)
    : data_(data), channels_(std::move(channels)), seed_(seed) {}

KernelBank::~KernelBank() = default;

Value KernelBank::features(const Value& window, int count, bool differences) const {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<Draw>& draw = draws_[{window->type.rows(), differences}];
  if (!draw) draw = std::make_unique<Draw>(*this, window, differences);
  const Value counts = outputs_for(draw->to_counts, {window})[0];
  return ops::dequantize(named(ops::random_kernels(counts, draw->first(count)), "random_kernels"));
}

}  // namespace motesmith
