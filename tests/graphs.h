#pragma once

#include <gmock/gmock.h>

#include "base/random.h"
#include "compile/interpreter.h"
#include "compile/passes/int8_pass.h"
#include "graph/lowering.h"
#include "ops/ops.h"

// For the tests of graphs: random values, and running a graph through the device's kernels.
namespace motesmith {

using Floats = std::vector<float>;

inline Floats noise(int count, uint64_t seed, double deviation = 1) {
  Random random(seed);
  Floats values(count);
  for (float& value : values) value = static_cast<float>(deviation * random.normal());
  return values;
}

inline Value drawn(const Shape& shape, uint64_t seed, double deviation = 0.5) {
  return ops::parameter("p" + std::to_string(seed),
                        Tensor::of(noise(floats(shape).count(), seed, deviation), shape));
}

inline Floats outputs_of(const Graph& graph, const Floats& input, size_t index = 0) {
  Interpreter host(compile(graph));
  host.call(kRunEntry, input.data());
  return from_bytes<float>(host.output(index));
}

// The same steps with every buffer apart from the others, so that nothing can be overwritten.
inline Executable unplanned(const Graph& graph) {
  Executable executable{{Lowering::lower(graph)}};
  executable.routines[0].name = kRunEntry;
  for (Buffer& buffer : executable.routines[0].buffers) {
    buffer.offset = executable.workspace_bytes;
    executable.workspace_bytes += (buffer.type.bytes() + 7) & ~7;
  }
  return executable;
}

inline Graph calibrated_on(const Graph& graph, const Floats& input) {
  Ranges ranges;
  for (const Value& value : calibrated_values(graph)) {
    const auto [low, high] = std::ranges::minmax(outputs_of({graph.inputs, {value}}, input));
    ranges[value] = {low, high};
  }
  return to_int8(graph, ranges);
}

inline float largest_magnitude(const Floats& values) {
  const auto [low, high] = std::ranges::minmax(values);
  return std::max(-low, high);
}

// Each value is within `share` of the largest expected one.
inline auto is_close_to(const Floats& expected, float share) {
  return testing::Pointwise(testing::FloatNear(share * largest_magnitude(expected)), expected);
}

}  // namespace motesmith
