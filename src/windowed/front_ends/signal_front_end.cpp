#include <algorithm>
#include <cmath>

#include "base/statistics.h"
#include "data/text/name_words.h"
#include "ops/ops.h"
#include "ops/signal/signal_ops.h"
#include "train/scaling/distribution.h"
#include "windowed/front_ends/band_forms.h"
#include "windowed/front_ends/front_end.h"
#include "windowed/front_ends/kernel_bank.h"

namespace motesmith {
namespace {

constexpr int kFewestFeatureRows = 4;
// Beside the statistics, each of a kernel's features takes a float's scaling, so fewer kernels fit than
// alone.
constexpr int kJoinedKernels = 64;
constexpr float kSignalFloor = 1e-12F;  // a variance
constexpr double kLargeOffset = 30;     // standard deviations
constexpr int kOffsetSampleStep = 7;

constexpr const char* kNoChannel = "none";
// Order tracking follows the speed down to this quantile of the training data's.
constexpr double kSlowestQuantile = 0.05;

Choices filtered_inputs() { return words({"features", "raw", "spectrogram", "bands"}); }

// A channel whose name shows a shaft's speed is searched, and a task may name any other.
Setting speed_setting(const std::vector<std::string>& channels) {
  std::vector<std::string> likely{kNoChannel}, all{kNoChannel};
  for (const std::string& channel : channels) {
    all.push_back(channel);
    const auto names_speed = [](const std::string& word) {
      return word == "rpm" || word == "tacho" || word == "tachometer";
    };
    if (std::ranges::any_of(plain_parts(channel), names_speed)) likely.push_back(channel);
  }
  return only_with({{"features.speed_channel", words(likely)}, words(all), likely.back()}, "model.input",
                   filtered_inputs());
}

std::vector<float> training_readings(const Dataset& data, size_t channel) {
  std::vector<float> readings;
  for (const Segment& segment : data.segments) {
    for (int row = 0; !segment.test && row < segment.rows; row += kOffsetSampleStep)
      readings.push_back(data.row(segment, row)[channel]);
  }
  return readings;
}

std::vector<Setting> filter_settings() {
  const Choices filters = words({"low_pass", "high_pass"});
  return {only_with(one_of("features.filter", words({"none", "low_pass", "high_pass"})), "model.input",
                    filtered_inputs()),
          only_with({{"features.cutoff", RealRange{0.01, 0.3, true}}, RealRange{1e-4, 0.499}, 0.1},
                    "features.filter", filters),
          only_with(counted("features.filter_order", {2, 4}, 2, 1, 8), "features.filter", filters)};
}

// Returns the counts of frames that divide both a window and its stride.
std::vector<int> sliding_frames(std::span<const WindowShape> shapes) {
  constexpr int kFewestFrames = 4, kMostFrames = 20;
  const int shortest = std::ranges::min(shapes, {}, &WindowShape::length).length;
  std::vector<int> counts;
  for (int count = kFewestFrames; count <= std::min(kMostFrames, shortest / kFewestFeatureRows); ++count) {
    const auto lines_up = [&](WindowShape shape) {
      return shape.length % count == 0 && shape.stride % (shape.length / count) == 0;
    };
    if (std::ranges::any_of(shapes, lines_up)) counts.push_back(count);
  }
  return counts;
}

// The mean of each channel whose signal is tiny beside it, and 0 for the others. Such a mean would leak into
// a spectrogram's lowest bands, and drown them. Empty if no channel has one.
std::vector<float> large_offsets(const Dataset& data) {
  std::vector<float> offsets;
  for (size_t c = 0; c < data.channels.size(); ++c) {
    const std::vector<float> readings = training_readings(data, c);
    if (readings.empty()) return {};
    const Distribution channel = distribution_of(readings);
    offsets.push_back(std::abs(channel.mean) > kLargeOffset * channel.standard_deviation
                          ? static_cast<float>(channel.mean)
                          : 0);
  }
  if (std::ranges::count(offsets, 0.0F) == std::ssize(offsets)) return {};
  return offsets;
}

// Sensor signals: their samples, statistical features of them or their bands, each after optional order
// tracking and a filter, or else random kernels.
class SignalFrontEnd : public FrontEnd {
 public:
  SignalFrontEnd(const Task& task, const Dataset& data, Arithmetic numbers)
      : FrontEnd({}, task, data, {task.input_scale.begin(), task.input_scale.end()}, numbers),
        data_(data),
        sets_filter_(task.overrides.contains("features.filter") ||
                     task.overrides.contains("features.speed_channel")),
        offsets_(large_offsets(data)),
        kernels_(data, channels, task.search.strategy.seed) {}

  std::vector<Setting> settings(int shortest_window) const override {
    if (shortest_window < kFewestFeatureRows) return FrontEnd::settings(shortest_window);
    const bool has_spectrogram = shortest_window >= kFewestSpectrogramRows;
    std::vector<std::string> inputs{"features", "raw"};
    if (has_spectrogram) inputs.insert(inputs.end(), {"spectrogram", "bands"});
    if (shortest_window >= kFewestKernelRows) inputs.emplace_back("kernels");
    std::vector<Setting> all{one_of("model.input", words(inputs)), speed_setting(data_.channels)};
    // Random kernels would ignore a filter that the task asks for.
    if (sets_filter_) std::erase(std::get<Choices>(all[0].parameter.domain).values, ParamValue("kernels"));
    for (const Setting& setting :
         {Setting{{"features.kernels", IntegerRange{8, 4096, true}}, IntegerRange{1, 8000}, int64_t{256}},
          one_of("features.differences", booleans())})
      all.push_back(only_with(setting, "model.input", words({"kernels"})));
    for (const Setting& setting : feature_settings(channels, shortest_window))
      all.push_back(only_with(setting, "model.input", words({"features"})));
    if (shortest_window >= kFewestKernelRows) {
      const Setting joined{{"features.random_kernels", sets_filter_ ? Choices{{false}} : booleans()},
                           booleans()};
      all.push_back(only_with(joined, "features.frames", integers({1})));
    }
    std::ranges::copy(filter_settings(), std::back_inserter(all));
    if (!has_spectrogram) return all;
    std::vector<int> sizes{16, 32, 64, 128, 256, 512};
    std::erase_if(sizes, [&](int size) { return 2 * size > shortest_window; });
    std::vector<int> bands{4, 8, 16, 32};
    if (shortest_window >= kFewestMachineRows) bands.insert(bands.end(), {64, 128});
    for (const Setting& setting : {counted("features.fft_size", sizes, sizes[sizes.size() / 2], 4,
                                           std::min(shortest_window, kLongestFrame)),
                                   counted("features.fft_bands", bands, 8, 1, 256)})
      all.push_back(only_with(setting, "model.input", words({"spectrogram", "bands"})));
    std::ranges::copy(band_settings(words({"spectrogram"})), std::back_inserter(all));
    return all;
  }

  void keep_sliding_forms(std::span<const WindowShape> shapes, std::vector<Setting>& all) const override {
    const std::vector<int> frames = sliding_frames(shapes);
    for (Setting& setting : all) {
      const std::string& name = setting.parameter.name;
      if (name == "model.input")
        std::erase(std::get<Choices>(setting.parameter.domain).values, ParamValue("kernels"));
      if (name == "features.filter") setting.parameter.domain = words({"none"});
      if (name != "features.frames" || frames.empty()) continue;
      setting.parameter.domain = integers(frames);
      setting.usual = int64_t{frames[frames.size() / 2]};
    }
  }

  void add_starts(Starts& starts) const override {
    starts.add("discriminant", "features", kBroadFeatures, "none");
    starts.add("discriminant", "bands", 0, "none", {{"features.fft_size", 256}, {"features.fft_bands", 32}});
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
    starts.add("ridge", "kernels", 0, "none", {{"features.kernels", 1024}});
    starts.add("ridge", "kernels", 0, "none", {{"features.kernels", 1024}, {"features.differences", true}});
    for (const bool differences : {false, true}) {
      starts.add("ridge", "kernels", 0, "light",
                 {{"features.kernels", 768}, {"features.differences", differences}});
      starts.add("ridge", "kernels", 0, "strong",
                 {{"features.kernels", 768}, {"features.differences", differences}});
      starts.add("ridge", "kernels", 0, "none",
                 {{"features.kernels", 4096}, {"features.differences", differences}, {"kept_share", 0.25}});
    }
    starts.add("ridge", "features", kBroadFeatures, "light", {{"features.frames", 4}});
    starts.add("ridge", "features", kBroadFeatures, "light", {{"features.random_kernels", true}});
    starts.add("ridge", "raw", 0, "none");
    for (const char* augment : {"light", "strong"}) {
      starts.add("discriminant", "bands", 0, augment,
                 {{"features.fft_size", 512},
                  {"features.fft_bands", 64},
                  {"features.level", false},
                  {"training.colouring", 0.15}});
      starts.add("discriminant", "bands", 0, augment,
                 {{"features.fft_size", 256}, {"features.fft_bands", 32}, {"training.colouring", 0.15}});
      starts.add("discriminant", "features", kBroadFeatures, augment,
                 {{"features.spectrum", true},
                  {"features.spectrum_bins", 64},
                  {"features.envelope", true},
                  {"features.crest_factor", true},
                  {"training.colouring", 0.15}});
    }
    starts.add("bonsai", "features", kBroadFeatures, "light", {{"projection", 24}});
    starts.add("protonn", "features", kBroadFeatures, "light", {{"projection", 24}});
  }

  Graph build(const Point& point, int window_rows) const override {
    const Value samples = window(window_rows);
    const std::string& input = word_at(point, "model.input");
    if (input == "kernels")
      return {{samples},
              {kernels_.features(samples, integer_at(point, "features.kernels"),
                                 is_on(point, "features.differences"))}};
    Signal signal = tracked(samples, point);
    if (input == "spectrogram") return {{samples}, {normalized_bands(spectrogram(signal, point), point)}};
    if (input == "bands") return {{samples}, {averaged_bands(spectrogram(signal, point), point)}};
    if (point.contains("features.cutoff")) signal = {filtered(kernel_input(signal), signal, point), {}};
    const Channels own{channels.count, channels.triads, signal.count_scales};
    if (input != "features") return {{samples}, {readings_of(signal)}};
    const Value features = build_features(signal.values, own, arithmetic, point);
    if (!is_on(point, "features.random_kernels")) return {{samples}, {features}};
    std::vector<Value> parts = is_op(features, ops::kConcat) ? features->inputs : std::vector{features};
    parts.push_back(named(kernels_.features(samples, kJoinedKernels, true), "random_kernels"));
    return {{samples}, {named(ops::concat(std::move(parts)), "features")}};
  }

  bool needs_scaling(const Point& point) const override { return word_at(point, "model.input") != "kernels"; }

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

  std::vector<Setting> augmentation_settings(bool is_searched) const override {
    std::vector<Setting> all = FrontEnd::augmentation_settings(is_searched);
    all.push_back(augmentation_amount("training.colouring", 0.3, is_searched));
    return all;
  }

  // A long window's spectrum is so exact that only a change of several decibels tells good programs apart.
  std::optional<Augmentation> field_shifts(int window_rows) const override {
    return Augmentation{
        .gain = 0.3, .speed = 0.05, .noise = 0.1, .colouring = window_rows < kFewestMachineRows ? 0.3 : 1};
  }

 private:
  static ops::Pass pass_at(const Point& point) {
    return word_at(point, "features.filter") == "low_pass" ? ops::Pass::low : ops::Pass::high;
  }

  // It holds counts if it has their scales.
  struct Signal {
    Value values;
    std::vector<float> count_scales;
  };

  Value readings_of(const Signal& signal) const {
    return signal.values->inputs.empty() ? build_readings(signal.values, channels, arithmetic)
                                         : signal.values;
  }

  Signal tracked(const Value& samples, const Point& point) const {
    const auto name = point.find("features.speed_channel");
    if (name == point.end() || name->second == ParamValue(kNoChannel))
      return {samples, channels.count_scales};
    const auto channel =
        std::ranges::find(data_.channels, std::get<std::string>(name->second)) - data_.channels.begin();
    std::vector<float> speeds = training_readings(data_, channel);
    for (float& speed : speeds) speed = std::abs(speed);
    // A machine that stands still shows no orders.
    std::erase_if(speeds, [fastest = std::ranges::max(speeds)](float speed) { return speed < fastest / 10; });
    const float slowest =
        nth_smallest(speeds, static_cast<size_t>(kSlowestQuantile * static_cast<double>(speeds.size())));
    const Value readings = build_readings(samples, channels, Arithmetic::floating);
    return {named(ops::by_angle(readings, static_cast<int>(channel), std::max(slowest, 1e-30F)),
                  "order_tracking"),
            {}};
  }

  // Fixed-point filters and spectrograms read counts themselves.
  Value kernel_input(const Signal& signal) const {
    return arithmetic == Arithmetic::fixed && !signal.count_scales.empty() ? signal.values
                                                                           : readings_of(signal);
  }

  Value filtered(const Value& x, const Signal& signal, const Point& point) const {
    const double cutoff = real_at(point, "features.cutoff");
    const int order = integer_at(point, "features.filter_order");
    return named(arithmetic == Arithmetic::fixed
                     ? ops::butterworth_fixed(x, signal.count_scales, pass_at(point), cutoff, order)
                     : ops::butterworth(x, pass_at(point), cutoff, order),
                 "filter");
  }

  Value spectrogram(const Signal& signal, const Point& point) const {
    const bool filters = point.contains("features.cutoff");
    const int size = integer_at(point, "features.fft_size");
    const int bands = std::min(integer_at(point, "features.fft_bands"), size / 2);
    Value x = kernel_input(signal);
    if (arithmetic == Arithmetic::floating && !offsets_.empty())
      x = named(ops::subtract(x, ops::constant(Tensor::of(offsets_), "offsets")), "centring");
    if (filters) x = filtered(x, signal, point);
    if (arithmetic == Arithmetic::floating)
      return named(ops::log_bands(x, {size, size / 2}, bands, ops::Spacing::linear, 1, kSignalFloor),
                   "spectrogram");
    // In fixed point, the spectrogram subtracts the offsets, unless a high pass has removed them.
    ops::BandInput input;
    if (!filters) input.count_scales = signal.count_scales;
    if (!filters || pass_at(point) == ops::Pass::low) input.offsets = offsets_;
    return bands_as_floats(
        named(ops::log_bands_fixed(x, input, {size, size / 2}, bands, ops::Spacing::linear, 1, kSignalFloor),
              "spectrogram"));
  }

  const Dataset& data_;
  bool sets_filter_;
  std::vector<float> offsets_;
  KernelBank kernels_;
};

}  // namespace

extern const FrontEndFactory kSignalFrontEnd = make_front_end<SignalFrontEnd>;

}  // namespace motesmith
