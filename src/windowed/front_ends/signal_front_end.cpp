#include <algorithm>
#include <cmath>

#include "ops/ops.h"
#include "ops/signal/signal_ops.h"
#include "train/scaling/distribution.h"
#include "windowed/front_ends/front_end.h"

namespace motesmith {
namespace {

constexpr int kFewestFeatureRows = 4;
constexpr float kSignalFloor = 1e-12F;  // a variance
constexpr double kLargeOffset = 30;     // standard deviations
constexpr int kOffsetSampleStep = 7;

std::vector<Setting> filter_settings() {
  const Choices filters = words({"low_pass", "high_pass"});
  return {one_of("features.filter", words({"none", "low_pass", "high_pass"})),
          only_with({{"features.cutoff", RealRange{0.01, 0.3, true}}, RealRange{1e-4, 0.499}, 0.1},
                    "features.filter", filters),
          only_with(counted("features.filter_order", {2, 4}, 2, 1, 8), "features.filter", filters)};
}

// The mean of each channel whose signal is tiny beside it, and 0 for the others. Such a mean would leak into
// a spectrogram's lowest bands, and drown them. Empty if no channel has one.
std::vector<float> large_offsets(const Dataset& data) {
  std::vector<float> offsets;
  for (size_t c = 0; c < data.channels.size(); ++c) {
    std::vector<float> readings;
    for (const Segment& segment : data.segments) {
      for (int row = 0; !segment.test && row < segment.rows; row += kOffsetSampleStep)
        readings.push_back(data.row(segment, row)[c]);
    }
    if (readings.empty()) return {};
    const Distribution channel = distribution_of(readings);
    offsets.push_back(std::abs(channel.mean) > kLargeOffset * channel.standard_deviation
                          ? static_cast<float>(channel.mean)
                          : 0);
  }
  if (std::ranges::count(offsets, 0.0F) == std::ssize(offsets)) return {};
  return offsets;
}

// Sensor signals: their samples, statistical features of them or a spectrogram, each after an optional
// filter.
class SignalFrontEnd : public FrontEnd {
 public:
  SignalFrontEnd(const Task& task, const Dataset& data, Arithmetic numbers)
      : FrontEnd({}, task, data, {task.input_scale.begin(), task.input_scale.end()}, numbers),
        offsets_(large_offsets(data)) {}

  std::vector<Setting> settings(int shortest_window) const override {
    if (shortest_window < kFewestFeatureRows) return FrontEnd::settings(shortest_window);
    const bool has_spectrogram = shortest_window >= kFewestSpectrogramRows;
    std::vector<Setting> all{one_of("model.input", has_spectrogram ? words({"features", "raw", "spectrogram"})
                                                                   : words({"features", "raw"}))};
    for (const Setting& setting : feature_settings(channels, shortest_window))
      all.push_back(only_with(setting, "model.input", words({"features"})));
    std::ranges::copy(filter_settings(), std::back_inserter(all));
    if (!has_spectrogram) return all;
    std::vector<int> sizes{16, 32, 64, 128, 256, 512};
    std::erase_if(sizes, [&](int size) { return 2 * size > shortest_window; });
    for (const Setting& setting : {counted("features.fft_size", sizes, sizes[sizes.size() / 2], 4,
                                           std::min(shortest_window, kLongestFrame)),
                                   counted("features.fft_bands", {4, 8, 16, 32}, 8, 1, 256)})
      all.push_back(only_with(setting, "model.input", words({"spectrogram"})));
    return all;
  }

  void add_starts(Starts& starts) const override {
    starts.add("mlp", "features", kBasicFeatures, "none",
               {{"units", 16}, {"dropout", 0.2}, {"training.epochs", starts.epochs() / 2}});
    // The least that can run, so that a search under tight limits soon learns whether anything fits.
    starts.add("mlp", "features", 1, "none", {{"hidden_layers", 0}});
    starts.add("mlp", "features", kTimeFeatures, "none", {{"units", 32}, {"dropout", 0.2}});
    starts.add("mlp", "features", kBroadFeatures, "none", {{"hidden_layers", 2}, {"dropout", 0.2}});
    starts.add("mlp", "features", kBasicFeatures, "light",
               {{"units", 48}, {"dropout", 0.2}, {"features.frames", 6}});
    starts.add("mlp", "features", kBroadFeatures, "light", {{"dropout", 0.2}});
    starts.add_raw("cnn", "light", {{"filters", 8}});
    starts.add("boosted", "features", kBroadFeatures, "none",
               {{"trees", 192}, {"leaves", 16}, {"feature_share", 0.1}});
    starts.add_raw("cnn", "strong", {{"filters", 24}, {"downsample", "stride"}});
    starts.add("cnn", "features", kBasicFeatures, "light",
               {{"conv_layers", 2}, {"kernel", 3}, {"dropout", 0.2}, {"features.frames", 12}});
    starts.add_raw("resnet", "strong", {{"stride", 4}, {"normalization", "batch"}});
    starts.add_raw("tcn", "strong", {{"filters", 24}, {"kernel", 3}, {"blocks", 4}, {"stride", 4}});
    starts.add("forest", "features", kBroadFeatures, "none", {{"leaves", 256}, {"feature_share", 0.1}});
    starts.add_raw("dscnn", "strong",
                   {{"filters", 32}, {"stride", 4}, {"halvings", 2}, {"normalization", "batch"}});
    starts.add("fastgrnn", "features", kBasicFeatures, "light",
               {{"features.frames", 12}, {"training.learning_rate", 1e-2}});
    starts.add("bonsai", "features", kBroadFeatures, "light", {{"projection", 24}});
    starts.add("protonn", "features", kBroadFeatures, "light", {{"projection", 24}});
  }

  Graph build(const Point& point, int window_rows) const override {
    const Value samples = window(window_rows);
    const std::string& input = word_at(point, "model.input");
    const bool filters = point.contains("features.cutoff");
    if (input == "features" && !filters)
      return {{samples}, {build_features(samples, channels, arithmetic, point)}};
    if (input == "spectrogram") return {{samples}, {spectrogram(samples, point)}};
    const Value readings =
        filters ? filtered(kernel_input(samples), point) : build_readings(samples, channels, arithmetic);
    if (input == "raw") return {{samples}, {readings}};
    return {{samples}, {build_features(readings, {channels.count, channels.triads}, arithmetic, point)}};
  }

  Graph build_differentiable(const Point& point, int window_rows) const override {
    Graph graph = FrontEnd::build_differentiable(point, window_rows);
    if (word_at(point, "model.input") == "features")
      graph.outputs = {build_differentiable_features(graph.inputs[0], channels, point)};
    return graph;
  }

  void set_augmentation(bool is_strong, TrainingConfig& training) const override {
    training.augmentation =
        is_strong
            ? Augmentation{.rotation_degrees = 20, .gain = 0.25, .speed = 0.15, .shift = 0.12, .noise = 0.08}
            : Augmentation{.rotation_degrees = 8, .gain = 0.1, .speed = 0.06, .shift = 0.05, .noise = 0.03};
  }

 private:
  static ops::Pass pass_at(const Point& point) {
    return word_at(point, "features.filter") == "low_pass" ? ops::Pass::low : ops::Pass::high;
  }

  // Fixed-point filters and spectrograms read counts themselves.
  Value kernel_input(const Value& samples) const {
    if (arithmetic == Arithmetic::fixed && !channels.count_scales.empty()) return samples;
    return build_readings(samples, channels, arithmetic);
  }

  Value filtered(const Value& x, const Point& point) const {
    const double cutoff = real_at(point, "features.cutoff");
    const int order = integer_at(point, "features.filter_order");
    return named(arithmetic == Arithmetic::fixed
                     ? ops::butterworth_fixed(x, channels.count_scales, pass_at(point), cutoff, order)
                     : ops::butterworth(x, pass_at(point), cutoff, order),
                 "filter");
  }

  Value spectrogram(const Value& samples, const Point& point) const {
    const bool filters = point.contains("features.cutoff");
    const int size = integer_at(point, "features.fft_size");
    const int bands = std::min(integer_at(point, "features.fft_bands"), size / 2);
    Value x = kernel_input(samples);
    if (arithmetic == Arithmetic::floating && !offsets_.empty())
      x = named(ops::subtract(x, ops::constant(Tensor::of(offsets_), "offsets")), "centring");
    if (filters) x = filtered(x, point);
    if (arithmetic == Arithmetic::floating)
      return named(ops::log_bands(x, {size, size / 2}, bands, ops::Spacing::linear, 1, kSignalFloor),
                   "spectrogram");
    // In fixed point, the spectrogram subtracts the offsets, unless a high pass has removed them.
    ops::BandInput input;
    if (!filters) input.count_scales = channels.count_scales;
    if (!filters || pass_at(point) == ops::Pass::low) input.offsets = offsets_;
    return bands_as_floats(
        named(ops::log_bands_fixed(x, input, {size, size / 2}, bands, ops::Spacing::linear, 1, kSignalFloor),
              "spectrogram"));
  }

  std::vector<float> offsets_;
};

}  // namespace

extern const FrontEndFactory kSignalFrontEnd = make_front_end<SignalFrontEnd>;

}  // namespace motesmith
