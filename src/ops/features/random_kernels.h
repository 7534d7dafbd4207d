#pragma once

#include <array>
#include <span>

#include "graph/graph.h"

extern "C" {
#include "runtime/features/random/ms_random_kernels.h"
}

namespace motesmith::ops {

using ChannelMix = std::array<int32_t, MS_MIX_VALUES>;

// ms_random_kernels.h describes these.
struct RandomKernel {
  ChannelMix mix{};
  int dilation = 1;
  bool is_padded = false;
  std::array<int16_t, MS_KERNEL_VALUES> values{};
};

// Gives each kernel's features for a signal of 16-bit counts, as int8 values with 32 levels to a standard
// deviation. They are ordered so that kernels which share work follow one another.
Value random_kernels(const Value& counts, std::span<const RandomKernel> kernels);

}  // namespace motesmith::ops
