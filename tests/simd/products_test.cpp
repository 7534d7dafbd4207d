#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <cmath>

#include "base/random.h"
#include "simd/gemm.h"
#include "simd/winograd.h"

namespace motesmith {
namespace {

using Floats = std::vector<float>;

// The slack holds NaNs, which no result may show.
Floats drawn(int count, Random& random) {
  Floats values(count + kVectorSlack, NAN);
  for (int i = 0; i < count; ++i) values[i] = static_cast<float>(random.normal());
  return values;
}

// A kernel's result is followed by slack, which it must leave as it was.
void expect_near(const Floats& found, const std::vector<double>& expected, double tolerance) {
  for (size_t i = 0; i < expected.size(); ++i) ASSERT_NEAR(found[i], expected[i], tolerance) << "at " << i;
  for (size_t i = expected.size(); i < found.size(); ++i) ASSERT_TRUE(std::isnan(found[i]));
}

int pick(Random& random, int least, int most) { return static_cast<int>(random.between(least, most)); }

class EachInstructionSet : public testing::TestWithParam<int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(EachInstructionSet, GemmIsTheMatrixProductAtEverySize) {
  for (int seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const int rows = pick(random, 1, 40), depth = pick(random, 1, 40), columns = pick(random, 1, 70);
    const int examples = pick(random, 1, 4);
    Gemm::Description product = plain_product(rows, depth, columns);
    product.relu = seed % 2 == 0;
    const Floats a = drawn(examples * rows * depth, random), b = drawn(depth * columns, random),
                 bias = drawn(columns, random);
    std::vector<double> expected;
    for (int row = 0; row < examples * rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        double sum = bias[column];
        for (int k = 0; k < depth; ++k) sum += double{a[row * depth + k]} * b[k * columns + column];
        expected.push_back(product.relu ? std::max(sum, 0.0) : sum);
      }
    }
    for (const bool rounds : {false, true}) {
      Floats c(expected.size() + kVectorSlack, NAN);
      Gemm(product).run(a.data(), b.data(), bias.data(), c.data(), examples, rounds);
      expect_near(c, expected, rounds && has_fast_bfloat16() ? 0.02 * std::sqrt(depth) + 0.05 : 1e-4);
    }
  }
}

Winograd::Axis random_axis(Random& random, int most_in, int most_taps) {
  const int in = pick(random, 1, most_in), taps = pick(random, 1, most_taps), dilation = pick(random, 1, 3);
  return {in, pick(random, 1, in + 2), taps, -pick(random, 0, (taps - 1) * dilation), dilation};
}

// Calls `body` with the indices of the input, the weight and the output of each product.
void for_products(const Winograd::Geometry& conv, int examples,
                  const std::function<void(int, int, int)>& body) {
  const Winograd::Axis &down = conv.down, &across = conv.across;
  for (int pixel = 0; pixel < examples * down.out * across.out; ++pixel) {
    for (int tap = 0; tap < down.taps * across.taps; ++tap) {
      const int row = pixel / across.out % down.out + down.origin + tap / across.taps * down.spacing;
      const int column = pixel % across.out + across.origin + tap % across.taps * across.spacing;
      if (row < 0 || row >= down.in || column < 0 || column >= across.in) continue;
      const int source = (pixel / across.out / down.out * down.in + row) * across.in + column;
      for (int i = 0; i < conv.ins * conv.outs; ++i)
        body(source * conv.ins + i / conv.outs, tap * conv.ins * conv.outs + i,
             pixel * conv.outs + i % conv.outs);
    }
  }
}

TEST_P(EachInstructionSet, WinogradIsThePlainConvolutionAndHasItsWeightGradient) {
  for (int seed = 0; seed < 80; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Winograd::Geometry conv{random_axis(random, 3, 3), random_axis(random, 24, 11), pick(random, 1, 20),
                            pick(random, 1, 20)};
    if (seed % 2 == 0) conv = conv.backward();
    const int examples = pick(random, 1, 3), taps = conv.down.taps * conv.across.taps,
              each = conv.ins * conv.outs;
    const int outputs = examples * conv.down.out * conv.across.out * conv.outs, weights = taps * each;
    const Floats x = drawn(examples * conv.down.in * conv.across.in * conv.ins, random),
                 w = drawn(weights, random), bias = drawn(conv.outs, random), dy = drawn(outputs, random);
    std::vector<double> expected(outputs), expected_gradient(weights);
    for (int i = 0; i < outputs; ++i) expected[i] = bias[i % conv.outs];
    for_products(conv, examples, [&](int in, int weight, int out) {
      expected[out] += double{x[in]} * w[weight];
      expected_gradient[weight] += double{x[in]} * dy[out];
    });

    const Floats matrix = conv.weight_transform();
    Floats transformed(matrix.size() / taps * each + kVectorSlack), total(transformed.size()),
        gradient(weights);
    for (size_t i = 0; i < matrix.size() * each; ++i)
      transformed[i / weights * each + i % each] += matrix[i / each] * w[i % weights];
    const Winograd winograd(conv);
    Floats y(outputs + kVectorSlack, NAN);
    winograd.convolve(x.data(), transformed.data(), bias.data(), false, examples, y.data());
    expect_near(y, expected, 1e-3);
    winograd.add_weight_gradient(x.data(), dy.data(), examples, total.data());
    for (size_t i = 0; i < matrix.size() * each; ++i)
      gradient[i % weights] += matrix[i / each] * total[i / weights * each + i % each];
    expect_near(gradient, expected_gradient, 1e-3);
  }
}

INSTANTIATE_TEST_SUITE_P(Simd, EachInstructionSet, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()));

}  // namespace
}  // namespace motesmith
