#include "train/constraints/attack.h"

#include <algorithm>
#include <cmath>

#include "ops/differentiate.h"
#include "ops/ops.h"

namespace motesmith {
namespace {

// The steps together cross the whole allowed range and a little more, as in Madry and others (2018).
constexpr float kBoundsWalked = 2.5F, kLongestStride = 1.25F;

}  // namespace

Graph input_gradient_graph(const Graph& classifier) {
  const Graph loss = cross_entropy_loss(classifier);
  return {loss.inputs,
          differentiate(loss.outputs, {ops::constant(Tensor::of<float>({1}))}, {loss.inputs[0]})};
}

void attack(Plan& gradients, const AttackOptions& options, std::span<float> readings,
            std::span<const float> targets, size_t examples, Random& random) {
  const size_t width = readings.size() / examples, classes = targets.size() / examples;
  const float step =
      options.steps == 0 ? 1 : std::min(kBoundsWalked / static_cast<float>(options.steps), kLongestStride);
  std::vector<float> bounds(width * gradients.examples()),
      shifts(bounds.size() + 8);  // A shift is measured in units of its bound.
  for (size_t at = 0; at < bounds.size(); at += options.bounds.size())
    std::ranges::copy(options.bounds, &bounds[at]);
  gradients.refresh();
  for (size_t first = 0; first < examples; first += gradients.examples()) {
    const size_t count = std::min<size_t>(gradients.examples(), examples - first), values = count * width;
    float* clean = &readings[first * width];
    const auto write_to = [&](float* out) {
      for (size_t i = 0; i < values; ++i) out[i] = clean[i] + shifts[i] * bounds[i];
    };
    for (size_t i = 0; options.steps > 0 && i < values; i += 8) {
      const uint64_t bytes = random.next();
      for (size_t k = 0; k < 8; ++k) shifts[i + k] = static_cast<float>(bytes >> 8 * k & 255) / 127.5F - 1;
    }
    if (options.steps == 0) std::ranges::fill(shifts, 0.0F);
    std::copy_n(&targets[first * classes], count * classes, gradients.input(1));
    for (int left = std::max(options.steps, 1); left > 0; --left) {
      write_to(gradients.input(0));
      gradients.run(static_cast<int>(count));
      const float* gradient = gradients.output(0);
      for (size_t i = 0; i < values; ++i) {
        const auto sign =
            static_cast<float>(static_cast<int>(gradient[i] > 0) - static_cast<int>(gradient[i] < 0));
        const float moved = shifts[i] + step * sign;
        // This clamps without a branch, which would be mispredicted.
        shifts[i] = (std::abs(moved + 1) - std::abs(moved - 1)) / 2;
      }
    }
    write_to(clean);
  }
}

}  // namespace motesmith
