#include "train/augment/jitter.h"

#include <algorithm>
#include <numeric>

#include "simd/layout.h"
#include "simd/vectors.h"

namespace motesmith {
namespace {

struct Stretch {
  int first, end;
};

Stretch random_stretch(int length, float most_share, Random& random) {
  const int count = random.between(0, static_cast<int>(most_share * static_cast<float>(length)));
  const int first = random.between(0, length - count);
  return {first, first + count};
}

int random_shift(int length, float most_share, Random& random) {
  const auto most = static_cast<int>(most_share * static_cast<float>(length));
  return random.between(-most, most);
}

// Item i comes from item i + shift, or from the nearest that there is.
void copy_shifted(const float* x, int items, int width, int shift, float* out) {
  const int before = std::clamp(-shift, 0, items), after = std::clamp(shift, 0, items);
  for (int i = 0; i < before; ++i) out = std::copy_n(x, width, out);
  out = std::copy_n(x + after * width, (items - before - after) * width, out);
  for (int i = 0; i < after; ++i) out = std::copy_n(x + (items - 1) * width, width, out);
}

std::vector<float> channel_means(const float* x, int rows, int columns, int channels) {
  std::vector<float> line(columns * channels + kVectorSlack), means(channels + kVectorSlack);
  simd::add_rows(x, rows, columns * channels, 1.0F / static_cast<float>(rows * columns), line.data());
  simd::add_rows(line.data(), columns, channels, 1, means.data());
  return means;
}

}  // namespace

void jitter(const float* x, const Shape& shape, const Jitter& amounts, Random& random, float* out) {
  const int channels = shape.back(), rows = shape.size() > 1 ? shape[0] : 1;
  const int columns = shape.size() > 2 ? shape[1] : 1, line = columns * channels;
  const int down = random_shift(rows, amounts.shift, random),
            right = random_shift(columns, amounts.shift, random);
  const bool flips = amounts.flip && random.below(2) == 1;
  if (columns == 1) {
    copy_shifted(x, rows, line, down, out);
  } else {
    // Every mirrored row is gathered from the same places.
    std::vector<int> sources(flips ? line : 0);
    for (int column = 0; flips && column < columns; ++column) {
      const int from = std::clamp(columns - 1 - column + right, 0, columns - 1);
      std::iota(&sources[column * channels], &sources[column * channels] + channels, from * channels);
    }
    for (int row = 0; row < rows; ++row) {
      const float* from = x + std::clamp(row + down, 0, rows - 1) * line;
      if (flips) {
        std::ranges::transform(sources, out + row * line, [from](int source) { return from[source]; });
      } else {
        copy_shifted(from, columns, channels, right, out + row * line);
      }
    }
  }
  if (amounts.row_mask == 0 && amounts.channel_mask == 0 && amounts.cutout == 0) return;

  const std::vector<float> means = channel_means(out, rows, columns, channels);
  const auto mask = [&](Stretch of_rows, Stretch of_columns, Stretch of_channels) {
    for (int c = of_channels.first; c < of_channels.end; ++c) {
      for (int row = of_rows.first; row < of_rows.end; ++row) {
        for (int column = of_columns.first; column < of_columns.end; ++column)
          out[(row * columns + column) * channels + c] = means[c];
      }
    }
  };
  mask(random_stretch(rows, amounts.row_mask, random), {0, columns}, {0, channels});
  mask({0, rows}, {0, columns}, random_stretch(channels, amounts.channel_mask, random));
  const Stretch cut_rows = random_stretch(rows, amounts.cutout, random);
  mask(cut_rows, random_stretch(columns, amounts.cutout, random), {0, channels});
}

}  // namespace motesmith
