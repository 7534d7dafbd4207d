#include "recipes/front_end.h"

#include "compile/interpreter.h"
#include "compile/passes/layer_values.h"

#include <cmath>

#include "ops/rules/symbolic.h"
#include "ops/signal/signal_ops.h"
#include "train/scaling/distribution.h"

namespace motesmith {
namespace {

constexpr int kFewestFeatureRows = 4, kFewestSpectrogramRows = 32, kLongestFrame = 4096;
// Variances. Audio's is 80 dB below full scale, about a quiet room through a small microphone.
constexpr float kAudioFloor = 1e-8F, kSignalFloor = 1e-12F;
constexpr float kPixelScale = 1.0F / 64;
constexpr double kLargeOffset = 30;  // standard deviations
constexpr int kOffsetSampleStep = 7;

std::vector<Setting> audio_settings() {
  const Choices mel = words({"mfcc", "log_mel"});
  return {
      {{"model.input", mel}, words({"mfcc", "log_mel", "raw"})},
      only_with(counted("features.frame_ms", {16, 32, 64}, 32, 1, 1000), "model.input", mel),
      only_with(counted("features.step_ms", {10, 20, 32}, 20, 1, 1000), "model.input", mel),
      only_with(counted("features.mel_bands", {16, 24, 32, 40}, 32, 2, 256), "model.input", mel),
      only_with(counted("features.coefficients", {10, 13, 16}, 13, 1, 256), "model.input", words({"mfcc"}))};
}

std::vector<Setting> filter_settings() {
  const Choices filters = words({"low_pass", "high_pass"});
  return {one_of("features.filter", words({"none", "low_pass", "high_pass"})),
          only_with({{"features.cutoff", RealRange{0.01, 0.3, true}}, RealRange{1e-4, 0.499}, 0.1},
                    "features.filter", filters),
          only_with(counted("features.filter_order", {2, 4}, 2, 1, 8), "features.filter", filters)};
}

Value mel_input(const Value& window, const Point& point, double rate_hz) {
  const auto rows = [&](const char* milliseconds) {
    const auto wanted = static_cast<int>(std::lround(integer_at(point, milliseconds) * rate_hz / 1000));
    return std::min({std::max(wanted, 2), window->type.rows(), kLongestFrame});
  };
  const int bands = integer_at(point, "features.mel_bands");
  Value log_mel = named(ops::log_bands(window, {rows("features.frame_ms"), rows("features.step_ms")}, bands,
                                       ops::Spacing::mel, rate_hz, kAudioFloor),
                        "log_mel");
  if (word_at(point, "model.input") == "log_mel") return log_mel;
  return named(ops::cepstrum(log_mel, bands, std::min(integer_at(point, "features.coefficients"), bands)),
               "mfcc");
}

}  // namespace

std::vector<float> large_offsets(const Dataset& data) {
  if (data.medium != Medium::signal) return {};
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

Value pixel_values(const Value& image) {
  std::vector<int8_t> levels(256);
  for (int byte = 0; byte < 256; ++byte) levels[byte] = static_cast<int8_t>(byte - 128);
  return ops::dequantize(named(ops::lookup(image, Tensor::of(levels, {}, {{kPixelScale}})), "pixels"));
}

Graph without_pixel_floats(const Graph& graph) {
  return rewrite(graph, [](const Value& old, std::vector<Value> inputs) {
    Value node = with_inputs(old, std::move(inputs));
    if (!is_op(node, ops::kQuantize)) return node;
    Value source = node->inputs[0];
    while (source->op->traits.is_view) source = source->inputs[0];
    if (!is_op(source, ops::kDequantize) || !is_op(source->inputs[0], ops::kLookup)) return node;
    const Value& pixels = source->inputs[0];
    const Value table = ops::quantize(ops::dequantize(pixels->inputs[1]), node->type.quantization);
    const Value levels = with_inputs(pixels, {pixels->inputs[0], ops::constant(evaluated(table))});
    return ops::reshape(levels, node->type.shape);
  });
}

std::vector<Setting> FrontEnd::settings(int shortest_window) const {
  if (medium == Medium::audio && shortest_window >= kFewestSpectrogramRows) return audio_settings();
  if (medium != Medium::signal || shortest_window < kFewestFeatureRows)
    return {one_of("model.input", words({"raw"}))};

  // Filters and spectrograms are float steps.
  const bool has_floats = arithmetic == Arithmetic::floating;
  const bool has_spectrogram = has_floats && shortest_window >= kFewestSpectrogramRows;
  std::vector<Setting> all{one_of("model.input", has_spectrogram ? words({"features", "raw", "spectrogram"})
                                                                 : words({"features", "raw"}))};
  for (const Setting& setting : feature_settings(channels, shortest_window))
    all.push_back(only_with(setting, "model.input", words({"features"})));
  if (has_floats) std::ranges::copy(filter_settings(), std::back_inserter(all));
  if (has_spectrogram) {
    std::vector<int> sizes{16, 32, 64, 128, 256, 512};
    std::erase_if(sizes, [&](int size) { return 2 * size > shortest_window; });
    for (const Setting& setting : {counted("features.fft_size", sizes, sizes[sizes.size() / 2], 4,
                                           std::min(shortest_window, kLongestFrame)),
                                   counted("features.fft_bands", {4, 8, 16, 32}, 8, 1, 256)})
      all.push_back(only_with(setting, "model.input", words({"spectrogram"})));
  }
  return all;
}

Value FrontEnd::window(int rows) const {
  if (medium == Medium::image)
    return ops::input("window", {takes_bytes() ? Element::u8 : Element::u16,
                                 {rows / image_width, image_width, channels.count}});
  return ops::input("window",
                    {channels.count_scales.empty() ? Element::f32 : Element::i16, {rows, channels.count}});
}

Graph FrontEnd::build_smooth(const Point& point, int window_rows) const {
  const Value readings = ops::input("readings", floats(window(window_rows)->type.shape));
  if (takes_bytes())
    return {{readings},
            {ops::scaled(ops::subtract(readings, ops::constant(Tensor::of<float>({128}))), kPixelScale)}};
  if (word_at(point, "model.input") == "features")
    return {{readings},
            {build_features(readings, {channels.count, channels.triads}, Arithmetic::floating, point)}};
  const bool reads_counts = arithmetic == Arithmetic::fixed && !channels.count_scales.empty();
  return {
      {readings},
      {reads_counts ? ops::divide(readings, ops::constant(Tensor::of(channels.count_scales))) : readings}};
}

Graph FrontEnd::build(const Point& point, int window_rows) const {
  const Value window = this->window(window_rows);
  if (takes_bytes()) return {{window}, {pixel_values(window)}};
  const std::string& input = word_at(point, "model.input");
  if (input == "mfcc" || input == "log_mel") return {{window}, {mel_input(window, point, rate_hz)}};

  Value readings = build_readings(window, channels, arithmetic);
  if (input == "spectrogram" && !offsets.empty())
    readings = named(ops::subtract(readings, ops::constant(Tensor::of(offsets), "offsets")), "centring");
  const bool filters = point.contains("features.cutoff");
  if (filters) {
    const ops::Pass pass = word_at(point, "features.filter") == "low_pass" ? ops::Pass::low : ops::Pass::high;
    readings = named(ops::butterworth(readings, pass, real_at(point, "features.cutoff"),
                                      integer_at(point, "features.filter_order")),
                     "filter");
  }
  if (input == "raw") return {{window}, {readings}};
  if (input == "features") {
    return {{window},
            {filters ? build_features(readings, {channels.count, channels.triads}, arithmetic, point)
                     : build_features(window, channels, arithmetic, point)}};
  }
  const int size = integer_at(point, "features.fft_size");
  const int bands = std::min(integer_at(point, "features.fft_bands"), size / 2);
  return {{window},
          {named(ops::log_bands(readings, {size, size / 2}, bands, ops::Spacing::linear, 1, kSignalFloor),
                 "spectrogram")}};
}

}  // namespace motesmith
