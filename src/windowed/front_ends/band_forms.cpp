#include "windowed/front_ends/band_forms.h"

#include "ops/ops.h"

namespace motesmith {
namespace {

Value less_overall_mean(const Value& x) {
  return named(ops::subtract(x, ops::mean(ops::reshape(x, {x->type.count(), 1}))), "normalization");
}

// Each frame loses the mean of the latest few, itself included. That removes the microphone's level and
// colour, and a stream still computes each frame only once.
Value less_recent_mean(const Value& x) {
  constexpr int kRecentFrames = 12;
  const int frames = std::min(kRecentFrames, x->type.rows() / 4);
  if (frames < 2) return x;
  const Value means = ops::average_pool(x, {frames}, {{}});
  return named(ops::subtract(ops::slice_rows(x, frames - 1, means->type.rows()), means), "normalization");
}

}  // namespace

std::vector<Setting> band_settings(const Choices& inputs) {
  return {only_with({{"features.normalize", words({"none", "window", "bands"})},
                     words({"none", "window", "bands", "recent"})},
                    "model.input", inputs),
          only_with(one_of("features.level", {{true, false}}), "model.input", words({"bands"})),
          only_with(one_of("features.spread", booleans()), "model.input", words({"bands"}))};
}

bool normalizes(const Point& point, const char* way) {
  return point.contains("features.normalize") && word_at(point, "features.normalize") == way;
}

Value normalized_bands(const Value& bands, const Point& point) {
  if (normalizes(point, "window")) return less_overall_mean(bands);
  if (normalizes(point, "recent")) return less_recent_mean(bands);
  // Nothing would be left of a single frame.
  return normalizes(point, "bands") && bands->type.rows() > 1
             ? named(ops::subtract(bands, ops::mean(bands)), "normalization")
             : bands;
}

Value averaged_bands(const Value& frames, const Point& point) {
  // A stream then keeps only the means of blocks of frames.
  constexpr int kBlockFrames = 5, kFewestBlocks = 12;
  const Value bands = frames->type.rows() < kBlockFrames * kFewestBlocks
                          ? frames
                          : named(ops::average_pool(frames, {kBlockFrames}, {{kBlockFrames}}), "band_blocks");
  Value means = named(ops::mean(bands), "band_means");
  if (!is_on(point, "features.level")) means = less_overall_mean(means);
  if (!is_on(point, "features.spread")) return means;
  return named(ops::concat({means, named(ops::compress(ops::variance(bands)), "band_spreads")}), "features");
}

}  // namespace motesmith
