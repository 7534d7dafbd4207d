// The host's int8 microkernels must give the plain ones' bits, on every instruction set.
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "base/bytes.h"
#include "base/random.h"

extern "C" {
#include "ms_steps.h"
void ms_multiply_panel_plain(const int16_t* w, const int16_t* x, int32_t depth, int32_t pixels,
                             ms_panel_sums_t* sums);
void ms_dot_plain(const ms_dot_t* dot);
}

namespace motesmith {
namespace {

template <class T>
std::vector<T> random_integers(int count, int least, int most, Random& random) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random.between(least, most));
  return values;
}

void expect_the_plain_bits(Random& random) {
  const int depth = 4 * random.between(1, 60), panels = random.between(1, 5);
  const auto weights = random_integers<int16_t>(2 * depth * panels, -32640, 32639, random);
  const auto columns = random_integers<int16_t>(2 * depth, -128, 127, random);
  std::array<ms_panel_sums_t, 2> quick{}, plain{};
  ms_multiply_panel(weights.data(), columns.data(), depth, 2, quick.data());
  ms_multiply_panel_plain(weights.data(), columns.data(), depth, 2, plain.data());
  EXPECT_EQ(to_bytes(quick), to_bytes(plain));

  const auto x = random_integers<int8_t>(depth, -128, 127, random);
  const auto starts = random_integers<int32_t>(4 * panels, -9999, 9999, random);
  auto scales = random_integers<int32_t>(8 * panels, 1 << 30, INT32_MAX, random);
  for (size_t i = 1; i < scales.size(); i += 2) scales[i] = random.between(-11, -8);
  std::vector<int32_t> quick_out(starts.size()), plain_out(starts.size());
  ms_dot_t dot{weights.data(),
               x.data(),
               depth,
               4 * depth,
               panels,
               starts.data(),
               quick_out.data(),
               random.below(2) == 0 ? scales.data() : nullptr,
               2 * random.between(0, 1),
               -3};
  ms_dot(&dot);
  dot.out = plain_out.data();
  ms_dot_plain(&dot);
  EXPECT_EQ(quick_out, plain_out);
}

TEST(HostTwins, GiveThePlainKernelsBits) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Random random(1);
    for (int round = 0; round < 200; ++round) expect_the_plain_bits(random);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace motesmith
