#include "train/augment/jitter.h"

#include <algorithm>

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

}  // namespace

void jitter(const float* x, const Shape& shape, const Jitter& amounts, Random& random, float* out) {
  const int channels = shape.back(), rows = shape.size() > 1 ? shape[0] : 1;
  const int columns = shape.size() > 2 ? shape[1] : 1;
  const int down = random_shift(rows, amounts.shift, random),
            right = random_shift(columns, amounts.shift, random);
  const bool flips = amounts.flip && random.below(2) == 1;
  std::vector<float> sums(channels);
  for (int row = 0, at = 0; row < rows; ++row) {
    const float* line = x + std::clamp(row + down, 0, rows - 1) * columns * channels;
    for (int column = 0; column < columns; ++column) {
      const int from = std::clamp((flips ? columns - 1 - column : column) + right, 0, columns - 1);
      for (int c = 0; c < channels; ++c) sums[c] += out[at++] = line[from * channels + c];
    }
  }

  const auto mask = [&](Stretch of_rows, Stretch of_columns, Stretch of_channels) {
    for (int c = of_channels.first; c < of_channels.end; ++c) {
      const float mean = sums[c] / static_cast<float>(rows * columns);
      for (int row = of_rows.first; row < of_rows.end; ++row) {
        for (int column = of_columns.first; column < of_columns.end; ++column)
          out[(row * columns + column) * channels + c] = mean;
      }
    }
  };
  mask(random_stretch(rows, amounts.row_mask, random), {0, columns}, {0, channels});
  mask({0, rows}, {0, columns}, random_stretch(channels, amounts.channel_mask, random));
  const Stretch cut_rows = random_stretch(rows, amounts.cutout, random);
  mask(cut_rows, random_stretch(columns, amounts.cutout, random), {0, channels});
}

}  // namespace motesmith
