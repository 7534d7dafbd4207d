// The assembly of the spectrograms and the FFT, against the plain C on the host. tests/oracles has SciPy's
// view of that.
#include "compile/emit/c_export.h"
#include "int8_layers.h"
#include "ops/signal/signal_ops.h"
#include "target/device.h"

namespace motesmith {
namespace {

constexpr int kSoundSamples = 3200;

// The first is noise at full scale, the second nearly silent, and the third puts all its power in one bin.
std::vector<Bytes> hard_sounds(Random& random) {
  std::vector<int16_t> quiet(kSoundSamples), extreme(kSoundSamples);
  for (int16_t& sample : quiet) sample = static_cast<int16_t>(random.between(-2, 2));
  for (int i = 0; i < kSoundSamples; ++i) extreme[i] = i % 2 == 0 || i < 300 ? INT16_MIN : INT16_MAX;
  return {random_bytes(random, 2 * kSoundSamples), to_bytes(quiet), to_bytes(extreme)};
}

// Returns every form of spectrogram of two frames of this length, and the signal's spectrum and filters.
std::vector<Value> front_ends_of(Random& random, const Value& sound, int length, bool with_floats) {
  using namespace ops;
  const int channels = random.between(1, 3), bands = random.between(1, 41), step = random.between(1, 9);
  const Value counts =
      reshape(slice_rows(sound, random.between(0, 3), (length + step) * channels), {length + step, channels});
  const Floats scales(channels, 1.0F / 32768), offsets(channels, 0.1F);
  const Value readings = from_counts(counts, scales);
  const Framing framing{length, step};
  const Spacing spacing = random.below(2) == 0 ? Spacing::mel : Spacing::linear;
  std::vector<Value> spectrograms{
      log_bands_packed(counts, framing, bands, spacing, 16000, 1e-12F),
      log_bands_fixed(counts, {scales}, framing, bands, spacing, 16000, 1e-12F),
      log_bands_fixed(readings, {{}, offsets}, framing, bands, spacing, 16000, 1e-12F)};
  std::vector<Value> results{
      butterworth_fixed(counts, scales, Pass::high, 0.01 * random.between(1, 49), random.between(1, 3))};
  if (with_floats) {
    spectrograms.push_back(log_bands(counts, framing, bands, spacing, 16000, 1e-12F));
    spectrograms.push_back(log_bands(readings, framing, bands, spacing, 16000, 1e-12F));
    results.push_back(spectrum(readings));
  }
  for (const Value& each : spectrograms) {
    results.push_back(cepstrum(each, bands, random.between(1, bands)));
    results.push_back(each->type.element == Element::f32 ? each
                                                         : from_counts(each, Floats(channels * bands, 1)));
  }
  return results;
}

class EachSignalCore : public testing::TestWithParam<const char*> {};

TEST_P(EachSignalCore, FrontEndsOfEveryShapeEqualTheHost) {
  const Board board = load_board(GetParam());
  const auto device = open_emulator(board, fs::temp_directory_path());
  Random random(3);
  const Value sound = ops::input("window", {Element::i16, {kSoundSamples}});
  const std::vector<Bytes> windows = hard_sounds(random);
  for (const std::vector<int>& lengths : {std::vector{2, 3, 5, 8, 11, 16, 26, 32, 33, 64, 100, 128, 129},
                                          std::vector{256, 400, 513}, std::vector{1024}}) {
    std::vector<Value> parts;
    for (const int length : lengths) {
      for (const Value& part : front_ends_of(random, sound, length, board.has_fpu || length < 20))
        parts.push_back(ops::flatten(part));
    }
    const Graph graph{{sound}, {ops::concat(parts)}};
    const Measurement seen = device->measure(export_c({{{kRunEntry, graph}}}, {}), {windows});
    ASSERT_EQ(seen.outcome, Outcome::ran) << seen.detail;
    for (size_t i = 0; i < windows.size(); ++i)
      EXPECT_TRUE(seen.window_outputs.at(i) == bytes_from(graph, windows[i])) << "up to " << lengths.back();
  }
}

INSTANTIATE_TEST_SUITE_P(Boards, EachSignalCore, testing::Values("nucleo-l4r5zi", "rp2040", "esp32-c3"));

}  // namespace
}  // namespace motesmith
