#include <algorithm>
#include <cmath>

#include "ops/ops.h"
#include "ops/signal/signal_ops.h"
#include "windowed/front_ends/band_forms.h"
#include "windowed/front_ends/front_end.h"

namespace motesmith {
namespace {

// Statistical features of sound are those of frames of about this many samples, averaged.
constexpr int kFeatureFrameRows = 1024;

// Few of them tell words apart, so a search tries features only if the task says so.
std::vector<Setting> audio_settings(const Channels& channels) {
  const Choices mel = words({"mfcc", "log_mel", "bands"});
  std::vector<Setting> all{
      {{"model.input", mel}, words({"mfcc", "log_mel", "bands", "features", "raw"})},
      only_with(counted("features.frame_ms", {16, 32, 64}, 32, 1, 1000), "model.input", mel),
      only_with(counted("features.step_ms", {10, 20, 32}, 20, 1, 1000), "model.input", mel),
      only_with(counted("features.mel_bands", {16, 24, 32, 40, 64}, 32, 2, 256), "model.input", mel),
      only_with(counted("features.coefficients", {10, 13, 16}, 13, 1, 256), "model.input", words({"mfcc"}))};
  std::ranges::copy(band_settings(words({"mfcc", "log_mel"})), std::back_inserter(all));
  for (const Setting& setting : feature_settings(channels, kFeatureFrameRows)) {
    if (setting.parameter.name != "features.frames" && setting.parameter.name != "features.averaged")
      all.push_back(only_with(setting, "model.input", words({"features"})));
  }
  return all;
}

using BandsBuilder = Value (*)(const Value& x, ops::Framing framing, int bands, ops::Spacing spacing,
                               double rate_hz, float floor);

Value fixed_audio_bands(const Value& x, ops::Framing framing, int bands, ops::Spacing spacing, double rate_hz,
                        float floor) {
  const std::vector<float> scales(x->type.channels(), kAudioCount);
  return ops::log_bands_fixed(x, {scales}, framing, bands, spacing, rate_hz, floor);
}

// The cores that have an FPU also have the DSP instructions, so sound takes floats only if the task says so.
BandsBuilder bands_builder(const Task& task, Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::fixed) return fixed_audio_bands;
  return task.fixed_point.value_or(true) ? ops::log_bands_packed : ops::log_bands;
}

Value mel_input(const Value& window, BandsBuilder log_bands, const Point& point, double rate_hz) {
  const auto rows = [&](const char* milliseconds) {
    const auto wanted = static_cast<int>(std::lround(integer_at(point, milliseconds) * rate_hz / 1000));
    return std::min({std::max(wanted, 2), window->type.rows(), kLongestFrame});
  };
  const int bands = integer_at(point, "features.mel_bands");
  const ops::Framing framing{rows("features.frame_ms"), rows("features.step_ms")};
  const Value log_mel =
      named(log_bands(window, framing, bands, ops::Spacing::mel, rate_hz, kAudioFloor), kLogMelName);
  if (word_at(point, "model.input") == "bands") return averaged_bands(bands_as_floats(log_mel), point);
  if (word_at(point, "model.input") == "log_mel") return normalized_bands(bands_as_floats(log_mel), point);
  const int coefficients = std::min(integer_at(point, "features.coefficients"), bands);
  const auto mfcc = [&](const Value& x) { return named(ops::cepstrum(x, bands, coefficients), "mfcc"); };
  // A band's mean can as well leave its coefficients, which take less memory.
  if (!normalizes(point, "window")) return normalized_bands(mfcc(log_mel), point);
  return mfcc(normalized_bands(bands_as_floats(log_mel), point));
}

// Sound as 16-bit counts: log-mel bands, their means, MFCCs, statistical features or the samples.
class AudioFrontEnd : public FrontEnd {
 public:
  AudioFrontEnd(const Task& task, const Dataset& data, Arithmetic numbers)
      : FrontEnd({.is_expensive = true,
                  .is_bounded = true,
                  .samples_per_feature = 16,
                  .default_input = "mfcc",
                  .must_slide = data.mixing != nullptr},
                 task, data, {kAudioCount}, numbers),
        rate_hz_(data.rate_hz),
        log_bands_(bands_builder(task, numbers)) {
    refuse_input_scale(task);
  }

  std::vector<Setting> settings(int shortest_window) const override {
    return shortest_window >= kFewestSpectrogramRows ? audio_settings(channels)
                                                     : FrontEnd::settings(shortest_window);
  }

  void add_starts(Starts& starts) const override {
    const auto add = [&](const char* backbone, const char* input, Point model) {
      model.insert({{"training.learning_rate", 8e-3}, {"training.weight_decay", 0.1}, {"stride", 1}});
      starts.add(backbone, input, 0, "strong", model);
    };
    starts.add("discriminant", "bands", 0, "light");
    add("resnet", "mfcc", {{"filters", 24}, {"kernel", 7}});
    // These suit words from few speakers and microphones, but would lose what tells steady sounds apart.
    const Point for_speech{
        {"features.normalize", "bands"}, {"training.warp", 0.1}, {"training.colouring", 0.15}};
    const auto add_for_speech = [&](const char* backbone, Point model) {
      model.insert(for_speech.begin(), for_speech.end());
      add(backbone, "mfcc", model);
    };
    add_for_speech("resnet", {{"filters", 24}, {"kernel", 7}});
    add_for_speech(
        "dscnn",
        {{"filters", 64}, {"kernel", 9}, {"stem_kernel", 3}, {"halvings", 2}, {"separable_blocks", 4}});
    add("dscnn", "mfcc",
        {{"filters", 96}, {"kernel", 9}, {"stem_kernel", 3}, {"halvings", 2}, {"separable_blocks", 5}});
    add("dscnn", "mfcc",
        {{"layout", "image"},
         {"filters", 48},
         {"kernel", 3},
         {"stem_kernel", 10},
         {"stride", 2},
         {"halvings", 0}});
    add("resnet", "log_mel", {{"layout", "image"}, {"filters", 16}, {"kernel", 3}, {"stride", 2}});
    add("cnn", "mfcc", {{"filters", 48}});
    add("dscnn", "log_mel", {{"layout", "image"}, {"kernel", 3}, {"stride", 2}, {"separable_blocks", 5}});
  }

  Graph build(const Point& point, int window_rows) const override {
    if (word_at(point, "model.input") == "raw") return FrontEnd::build(point, window_rows);
    const Value samples = window(window_rows);
    if (word_at(point, "model.input") != "features")
      return {{samples}, {mel_input(samples, log_bands_, point, rate_hz_)}};
    Point framed = point;
    framed["features.frames"] = int64_t{std::max(window_rows / kFeatureFrameRows, 1)};
    framed["features.averaged"] = true;
    return {{samples}, {build_features(samples, channels, Arithmetic::fixed, framed)}};
  }

  std::vector<Setting> augmentation_settings(bool is_searched) const override {
    std::vector<Setting> all = FrontEnd::augmentation_settings(is_searched);
    all.push_back(augmentation_amount("training.colouring", 0.3, is_searched));
    all.push_back(augmentation_amount("training.warp", 0.2, is_searched));
    return all;
  }

  void set_augmentation(bool is_strong, TrainingConfig& training) const override {
    training.augmentation = is_strong
                                ? Augmentation{.gain = 0.7, .speed = 0.15, .shift = 0.05, .noise = 0.15}
                                : Augmentation{.gain = 0.4, .speed = 0.08, .shift = 0.05, .noise = 0.05};
    const float mask = is_strong ? 0.2F : 0;
    training.options.jitter = {.shift = 0.1F, .row_mask = mask, .channel_mask = mask};
  }

 private:
  double rate_hz_;
  BandsBuilder log_bands_;
};

// A detector listens all the time, so its search keeps to causal networks that slide. They have one framing,
// so that its trials share their bands.
class ListeningFrontEnd : public AudioFrontEnd {
 public:
  using AudioFrontEnd::AudioFrontEnd;

  void keep_sliding_forms(std::span<const WindowShape> /*shapes*/, std::vector<Setting>& all) const override {
    const std::map<std::string, Choices> narrowed{
        {"model.input", words({"mfcc", "log_mel"})},
        {"features.frame_ms", integers({32})},
        {"features.step_ms", integers({20})},
        {"features.mel_bands", integers({32})},
        {"features.normalize", words({"recent", "none"})},
        {"model.backbone", words({"tcn"})},
        {"model.padding", words({"none"})},
        {"model.summary", words({"maximum"})},
        {"model.filters", integers({8, 12, 16, 24, 32, 40, 48, 56, 64})},
        {"model.kernel", integers({3, 5})},
        {"model.stride", integers({2, 4})},
        {"model.stacks", integers({1})},
        {"model.dropout", reals({0, 0.1})},
        {"training.batch_size", integers({64})},
        {"training.weight_decay", reals({0.01, 0, 0.03})},
        {"model.sparsity", reals({0})},
        {"training.augment", words({"light", "strong"})},
        {"training.label_smoothing", reals({0})},
        {"training.class_weights", {{false}}}};
    for (Setting& setting : all) {
      const auto found = narrowed.find(setting.parameter.name);
      if (found == narrowed.end()) continue;
      setting.parameter.domain = found->second;
      setting.usual.reset();
    }
  }

  void add_starts(Starts& starts) const override {
    const auto add = [&](const char* normalize, Point model) {
      model.insert({{"features.normalize", normalize},
                    {"features.coefficients", 16},
                    {"training.learning_rate", 6e-3},
                    {"training.warp", 0.1},
                    {"training.colouring", 0.3},
                    {"kernel", 3},
                    {"blocks", 3},
                    {"filters", 48}});
      starts.add("tcn", "mfcc", 0, "strong", model);
    };
    add("recent", {});
    add("none", {});
    add("recent", {{"kernel", 5}, {"blocks", 2}, {"dilation_growth", 3}, {"block_dropout", 0.1}});
  }

  // Scenes have their own levels, speeds, offsets and noise.
  void set_augmentation(bool is_strong, TrainingConfig& training) const override {
    const float mask = is_strong ? 0.1F : 0;
    training.options.jitter = {.row_mask = mask, .channel_mask = mask};
  }
};

std::unique_ptr<FrontEnd> make_audio_front_end(const Task& task, const Dataset& data, Arithmetic arithmetic) {
  return (data.mixing ? make_front_end<ListeningFrontEnd> : make_front_end<AudioFrontEnd>)(task, data,
                                                                                           arithmetic);
}

}  // namespace

extern const FrontEndFactory kAudioFrontEnd = make_audio_front_end;

}  // namespace motesmith
