#include "simd/winograd.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "simd/workspace.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/winograd.cpp"
#include <hwy/foreach_target.h>

#include "simd/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace motesmith::simd::HWY_NAMESPACE {
namespace {

// The points are 0, 1, -1, 2, -2, 1/2, -1/2 and infinity, so each pair shares its even and odd terms.
constexpr int kPoints = Winograd::kPoints;
constexpr float kPairs[] = {1, 2, 0.5F};

constexpr float power(float base, int exponent) {
  return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

// Gives `body` a function that finds each pixel of a tile, and the tile's place in a plane. `outside` stands
// for missing pixels.
template <int values, class Float, class Body>
HWY_INLINE void for_tiles(const Winograd::Tiling& tiling, Float* array, int examples, Float* outside,
                          Body body) {
  const int columns = tiling.columns, spacing = tiling.spacing, pitch = tiling.pitch;
  const ptrdiff_t channels = tiling.channels;
  ptrdiff_t place = 0;
  for (int example = 0; example < examples; ++example, array += tiling.floats()) {
    for (int row = tiling.first_line; row < tiling.first_line + tiling.lines; ++row) {
      const unsigned inside = row >= 0 && row < tiling.rows ? columns : 0;
      for (const int start : tiling.starts) {
        const auto is_inside = [=](int i) { return static_cast<unsigned>(start + i * spacing) < inside; };
        const ptrdiff_t first = (row * columns + start) * channels, step = spacing * channels;
        if (is_inside(0) && is_inside(values - 1)) {
          body([=](int i) { return array + first + i * step; }, place);
        } else {
          body([=](int i) { return is_inside(i) ? array + (first + i * step) : outside; }, place);
        }
        place += pitch;
      }
    }
  }
}

// It writes whole vectors in ascending order, so whatever runs past a pixel is written again afterwards.
template <int values, class Transform>
HWY_INLINE void to_planes(const Winograd::Tiling& tiling, const float* array, int examples,
                          const float* zeros, float* planes, ptrdiff_t plane, Transform transform) {
  const int channels = tiling.channels;
  for_tiles<values>(tiling, array, examples, zeros, [=](auto pixel, ptrdiff_t place) HWY_ATTR {
    for (int at = 0; at < channels; at += kLanes) {
      Vector in[values], out[kPoints];
#pragma GCC unroll 8
      for (int i = 0; i < values; ++i) in[i] = hn::LoadU(Tag(), pixel(i) + at);
      transform(in, out);
#pragma GCC unroll 8
      for (int point = 0; point < kPoints; ++point)
        hn::StoreU(out[point], Tag(), planes + place + at + point * plane);
    }
  });
}

HWY_INLINE Vector plus(Vector sum, float factor, Vector x) {
  return factor == 1 ? hn::Add(sum, x) : hn::MulAdd(all(factor), x, sum);
}

HWY_INLINE void put_pair(Vector even, Vector odd, Vector* out) {
  out[0] = hn::Add(even, odd);
  out[1] = hn::Sub(even, odd);
}

// Evaluates the polynomial whose coefficients are a tile of the result's gradient.
template <int values>
HWY_INLINE void evaluate(const Vector* in, Vector* out) {
  out[0] = in[0];
  out[kPoints - 1] = in[values - 1];
#pragma GCC unroll 3
  for (int pair = 0; pair < 3; ++pair) {
    Vector sums[2] = {in[0], hn::Mul(all(kPairs[pair]), in[1])};
#pragma GCC unroll 4
    for (int i = 2; i < values; ++i) sums[i % 2] = plus(sums[i % 2], power(kPairs[pair], i), in[i]);
    put_pair(sums[0], sums[1], out + 1 + 2 * pair);
  }
}

// This is the transpose of `evaluate`.
template <int values>
HWY_INLINE void from_planes(const Winograd::Tiling& tiling, const float* planes, ptrdiff_t plane,
                            int examples, const float* bias, bool relu, float* sink, float* y) {
  const Vector floor = all(relu ? 0 : -INFINITY);
  const int channels = tiling.channels;
  for_tiles<values>(tiling, y, examples, sink, [=](auto pixel, ptrdiff_t place) HWY_ATTR {
    const auto finish = [&](auto lanes) HWY_ATTR {
      const auto at_point = [&](int point) HWY_ATTR {
        return hn::LoadU(Tag(), planes + place + lanes.at + point * plane);
      };
      Vector terms[3][2];
#pragma GCC unroll 3
      for (int pair = 0; pair < 3; ++pair)
        put_pair(at_point(1 + 2 * pair), at_point(2 + 2 * pair), terms[pair]);
      const Vector start = hn::LoadU(Tag(), bias + lanes.at);
#pragma GCC unroll 6
      for (int i = 0; i < values; ++i) {
        Vector sum = i == 0 || i == values - 1 ? hn::Add(start, at_point(i == 0 ? 0 : kPoints - 1)) : start;
#pragma GCC unroll 3
        for (int pair = 0; pair < 3; ++pair) sum = plus(sum, power(kPairs[pair], i), terms[pair][i % 2]);
        lanes.put(pixel(i), hn::Max(floor, sum));
      }
    };
    if (channels < kLanes) return finish(Lanes<true>{0, channels});
    // The last vector overlaps the one before it, since a partial store is slow on some processors.
    for (int at = 0; at < channels; at += kLanes)
      finish(Lanes<false>{HWY_MIN(at, channels - kLanes), kLanes});
  });
}

}  // namespace

// Each point's row has the coefficients of the polynomial whose roots are the other finite points.
HWY_FLATTEN void transform_inputs(const Winograd::Tiling& tiling, const float* x, int examples,
                                  const float* zeros, float* planes, int plane) {
  to_planes<kPoints>(tiling, x, examples, zeros, planes, plane, [](const Vector* d, Vector* out) HWY_ATTR {
    out[0] = plus(hn::Sub(d[6], d[0]), 5.25F, hn::Sub(d[2], d[4]));
    out[7] = plus(hn::Sub(d[7], d[1]), 5.25F, hn::Sub(d[3], d[5]));
    put_pair(plus(hn::Add(d[2], d[6]), -4.25F, d[4]), plus(hn::Add(d[1], d[5]), -4.25F, d[3]), out + 1);
    const Vector middle = hn::Mul(all(-2.5F), d[3]);
    put_pair(plus(plus(d[6], 0.25F, d[2]), -1.25F, d[4]), plus(plus(middle, 0.5F, d[1]), 2, d[5]), out + 3);
    put_pair(plus(plus(d[6], 4, d[2]), -5, d[4]), plus(plus(middle, 2, d[1]), 0.5F, d[5]), out + 5);
  });
}

HWY_FLATTEN void transform_gradients(const Winograd::Tiling& tiling, const float* dy, int examples,
                                     const float* zeros, float* planes, int plane) {
  if (tiling.values == 4) {
    to_planes<4>(tiling, dy, examples, zeros, planes, plane,
                 [](const Vector* in, Vector* out) HWY_ATTR { evaluate<4>(in, out); });
  } else {
    to_planes<6>(tiling, dy, examples, zeros, planes, plane,
                 [](const Vector* in, Vector* out) HWY_ATTR { evaluate<6>(in, out); });
  }
}

HWY_FLATTEN void transform_products(const Winograd::Tiling& tiling, const float* planes, int plane,
                                    int examples, const float* bias, bool relu, float* sink, float* y) {
  tiling.values == 4 ? from_planes<4>(tiling, planes, plane, examples, bias, relu, sink, y)
                     : from_planes<6>(tiling, planes, plane, examples, bias, relu, sink, y);
}

}  // namespace motesmith::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motesmith {
namespace simd {

DISPATCHED(transform_inputs,
           (const Winograd::Tiling& tiling, const float* x, int examples, const float* zeros, float* planes,
            int plane),
           tiling, x, examples, zeros, planes, plane)
DISPATCHED(transform_gradients,
           (const Winograd::Tiling& tiling, const float* dy, int examples, const float* zeros, float* planes,
            int plane),
           tiling, dy, examples, zeros, planes, plane)
DISPATCHED(transform_products,
           (const Winograd::Tiling& tiling, const float* planes, int plane, int examples, const float* bias,
            bool relu, float* sink, float* y),
           tiling, planes, plane, examples, bias, relu, sink, y)

}  // namespace simd

namespace {

using Axis = Winograd::Axis;
using Geometry = Winograd::Geometry;

int parts(int count, int each) { return (count + each - 1) / each; }
int padded_channels(int channels) { return parts(channels, 8) * 8; }
int tile_outputs(const Axis& across) { return across.taps <= 3 ? 6 : 4; }

// A filter of over five taps is cut into pieces, each of which starts one tile after the last.
int pieces(const Axis& across) { return std::max(parts(across.taps - 1, tile_outputs(across)), 1); }

// A dilated filter's outputs fall into phases, each of which reads its own inputs.
int phases(const Axis& across) { return std::min(std::abs(across.spacing), across.out); }
int phase_tiles(const Axis& across) { return parts(parts(across.out, phases(across)), tile_outputs(across)); }

std::vector<int> tile_starts(const Axis& across, int tiles, int origin) {
  std::vector<int> starts;
  for (int phase = 0; phase < phases(across); ++phase) {
    const int first = origin + (across.spacing > 0 ? phase : across.out - 1 - phase);
    for (int tile = 0; tile < tiles; ++tile)
      starts.push_back(first + tile * tile_outputs(across) * across.spacing);
  }
  return starts;
}

Winograd::Tiling input_tiling(const Geometry& conv) {
  const int reach = (conv.down.taps - 1) * conv.down.spacing;
  return {.rows = conv.down.in,
          .columns = conv.across.in,
          .channels = conv.ins,
          .first_line = conv.down.origin + std::min(reach, 0),
          .lines = conv.down.out + std::abs(reach),
          .starts = tile_starts(conv.across, phase_tiles(conv.across) + pieces(conv.across) - 1,
                                conv.across.origin),
          .spacing = conv.across.spacing,
          .values = Winograd::kPoints,
          .pitch = conv.ins};
}

Winograd::Tiling output_tiling(const Geometry& conv) {
  return {.rows = conv.down.out,
          .columns = conv.across.out,
          .channels = conv.outs,
          .first_line = 0,
          .lines = conv.down.out,
          .starts = tile_starts(conv.across, phase_tiles(conv.across), 0),
          .spacing = conv.across.spacing,
          .values = tile_outputs(conv.across),
          .pitch = padded_channels(conv.outs)};
}

// Describes the product at one point, which has a row for each tile of the result.
Gemm::Description point_product(const Geometry& conv, const Winograd::Tiling& in,
                                const Winograd::Tiling& out) {
  const int tiles = phase_tiles(conv.across), cut = pieces(conv.across), piece_weights = conv.ins * conv.outs;
  const int line = static_cast<int>(in.starts.size()) * in.pitch;
  const Gemm::Offsets phase = repeated({{}}, tiles, {in.pitch, out.pitch});
  const Gemm::Offsets piece =
      repeated({{(conv.down.origin - in.first_line) * line, 0}}, conv.ins, {1, conv.outs});
  return {.rows = repeated(phase, out.lines * phases(conv.across),
                           {(tiles + cut - 1) * in.pitch, tiles * out.pitch}),
          .steps = repeated(repeated(piece, cut, {in.pitch, piece_weights}), conv.down.taps,
                            {conv.down.spacing * line, cut * piece_weights}),
          .columns = out.pitch,
          .a = {.channels = in.plane_floats()},
          .example_floats = out.plane_floats()};
}

Gemm::Description weight_gradient_of(Gemm::Description product, int outs) {
  std::swap(product.rows, product.steps);
  product.sums_examples = product.accumulates = true;
  product.columns = outs;
  return product;
}

// This is a group of examples at the eight points.
struct Planes {
  int first, examples;
  float *inputs, *outputs;
  int input_floats, output_floats;  // These are the distances from one plane to the next.
  const float* zeros;
  float* sink;
};

}  // namespace

Geometry Geometry::backward() const {
  const auto reversed = [](const Axis& axis) {
    return Axis{axis.out, axis.in, axis.taps, -axis.origin, -axis.spacing};
  };
  return {reversed(down), reversed(across), outs, ins};
}

bool Geometry::is_worthwhile() const {
  // These are in multiply-adds: to start and store a sum, and to transform a channel of a tile.
  constexpr double kSumWork = 4, kTransformWork = 24, kMostShare = 0.85;
  // The weights are transformed in every step of training, which few pixels do not repay.
  constexpr int kFewestPixels = 16;
  const double columns = padded_channels(outs), depth = down.taps * ins;
  const double tile_work = kPoints * (pieces(across) * depth + kSumWork) * columns +
                           kTransformWork * (padded_channels(ins) + columns);
  return down.out * across.out >= kFewestPixels &&
         phases(across) * phase_tiles(across) * tile_work <
             kMostShare * across.out * across.taps * depth * columns;
}

std::vector<float> Geometry::weight_transform() const {
  constexpr std::array<double, kPoints - 1> kFinite{0, 1, -1, 2, -2, 0.5, -0.5};
  const int outputs = tile_outputs(across), cut = pieces(across), taps = down.taps * across.taps;
  std::vector<float> matrix(static_cast<size_t>(kPoints) * down.taps * cut * taps);
  for (int point = 0; point < kPoints; ++point) {
    for (int tap = 0; tap < taps; ++tap) {
      const int piece = std::min(tap % across.taps / outputs, cut - 1),
                degree = tap % across.taps - piece * outputs;
      double factor = degree == kPoints - outputs ? 1 : 0;
      if (point < std::ssize(kFinite)) {
        factor = std::pow(kFinite[point], degree);
        for (const double other : kFinite) factor /= other == kFinite[point] ? 1 : kFinite[point] - other;
      }
      matrix[((point * down.taps + tap / across.taps) * cut + piece) * taps + tap] =
          static_cast<float>(factor);
    }
  }
  return matrix;
}

Winograd::Winograd(const Geometry& geometry)
    : inputs_(input_tiling(geometry)),
      outputs_(output_tiling(geometry)),
      point_weights_(geometry.down.taps * pieces(geometry.across) * geometry.ins * geometry.outs),
      forward_(point_product(geometry, inputs_, outputs_)),
      weight_gradient_(weight_gradient_of(point_product(geometry, inputs_, outputs_), geometry.outs)) {}

// Gives `body` each group of examples, with its inputs transformed.
template <class Body>
void Winograd::for_groups(const float* x, int examples, Body body) const {
  // A group has enough tiles to keep the matrix products efficient.
  constexpr int kFewestTiles = 32;
  const int group =
      std::min(parts(kFewestTiles, outputs_.lines * static_cast<int>(outputs_.starts.size())), examples);
  // The slack also keeps the planes from falling into the same sets of the cache.
  const auto spaced = [&](int floats) { return (parts(floats, kVectorSlack) + 1) * kVectorSlack; };
  const int in = spaced(group * inputs_.plane_floats()), out = spaced(group * outputs_.plane_floats());
  const int pixel = spaced(std::max(inputs_.channels, outputs_.channels));
  thread_local simd::Workspace workspace;
  float* zeros = workspace.floats(2 * pixel + static_cast<size_t>(kPoints) * (in + out));
  std::fill_n(zeros, pixel, 0.0F);
  Planes planes{.inputs = zeros + 2 * pixel,
                .outputs = zeros + 2 * pixel + kPoints * in,
                .input_floats = in,
                .output_floats = out,
                .zeros = zeros,
                .sink = zeros + pixel};
  for (; planes.first < examples; planes.first += group) {
    planes.examples = std::min(group, examples - planes.first);
    simd::transform_inputs(inputs_, x + planes.first * inputs_.floats(), planes.examples, zeros,
                           planes.inputs, in);
    body(planes);
  }
}

void Winograd::convolve(const float* x, const float* transformed_weights, const float* bias, bool relu,
                        int examples, float* y) const {
  for_groups(x, examples, [&](const Planes& at) {
    for (int point = 0; point < kPoints; ++point)
      forward_.run(at.inputs + point * at.input_floats, transformed_weights + point * point_weights_, nullptr,
                   at.outputs + point * at.output_floats, at.examples);
    simd::transform_products(outputs_, at.outputs, at.output_floats, at.examples, bias ? bias : at.zeros,
                             relu, at.sink, y + at.first * outputs_.floats());
  });
}

void Winograd::add_weight_gradient(const float* x, const float* dy, int examples, float* total) const {
  for_groups(x, examples, [&](const Planes& at) {
    simd::transform_gradients(outputs_, dy + at.first * outputs_.floats(), at.examples, at.zeros, at.outputs,
                              at.output_floats);
    for (int point = 0; point < kPoints; ++point)
      weight_gradient_.run(at.inputs + point * at.input_floats, at.outputs + point * at.output_floats,
                           nullptr, total + point * point_weights_, at.examples);
  });
}

}  // namespace motesmith
#endif
