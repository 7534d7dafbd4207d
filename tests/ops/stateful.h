#pragma once

#include <numeric>

#include "compile/executable.h"
#include "graph/kernels.h"
#include "ops/estimation/calibration.h"
#include "ops/samples.h"

namespace motesmith {

// The ops that keep state, after a window of 9 rows and 3 channels.
inline Program stateful_program() {
  using namespace ops;
  const Value window = input("window", floats({9, 3})), x = input("x", floats({27}));
  const auto one = [&](int index) { return slice_rows(x, index, 1); };
  const auto flag = [&](int index) { return compare(one(index), zeros({1}), MS_GREATER); };
  const auto number = [](float value) { return constant(Tensor::of<float>({value})); };
  const char* source =
      "void sum(const float *x, int32_t n, const float *p, float *s, float *out) { (void)p; *out = *s += x[n "
      "- 1]; }\n";
  const Value settings = constant(Tensor::of<float>({0.5F, 0.1F, 0.1F, 0.2F, 1, 1, 3}));
  const Value boxes = add(scaled(reshape(slice_rows(x, 0, 15), {3, 5}), 0.3F),
                          constant(Tensor::of<float>({0, 0, 3, 3, 0.6F})));
  const Value reports = report_tracks(track(tracker_state(2, false), boxes, settings), settings);
  const Value frame = constant(Tensor::of(std::vector<uint8_t>(16, 9), {4, 4, 1}));
  const Value moving = foreground(frame, 300), line = slice_rows(x, 3, 4);
  const Value counted =
      concat({inside(reports, reshape(slice_rows(x, 0, 8), {4, 2})), crossings("s11", reports, line),
              ops::total("s12", one(11)), flatten(blobs(moving, 5, 3, 2)),
              flatten(looks(frame, suppress(reshape(slice_rows(x, 0, 14), {2, 7}), 0.5F)))});
  std::vector<int8_t> levels(256);
  std::iota(levels.begin(), levels.end(), 0);
  const Value picture =
      dequantize(lookup(stack_frames(frame, frame, moving, reports, 0.3F), Tensor::of(levels, {}, {{1}})));
  const Value total = variable("total", floats({1}));
  const Value counts = to_counts(reshape(concat({x, x}), {54, 1}), {0}, {900});
  const RandomKernel kernel{
      {0, 0, 1, 256}, 1, true, {0x806, -900, -40, 0, 700, 0x7002, 0x4001, 0x3003, 0x1009}};
  const Value running = kRandomKernels.running(*random_kernels(counts, {&kernel, 1}), counts, 2, "s10");
  Program program = with_streaming({{window}, {flatten(clean(window))}}, 2);
  program.entries.push_back(
      {kFollowEntry,
       {{x},
        {concat({held_for("s1", flag(0), ticks(number(1), 0.5F)), in_last("s2", flag(1), number(2)),
                 debounced("s3", flag(2), number(2)),
                 smoothed("s4", one(3), smoothing_share(number(1), 0.3F)), previous("s5", one(4)),
                 in_order("s6", flag(5), flag(6), flag(7), number(3), true),
                 times_within("s7", flag(8), 3, number(2), number(5)),
                 own_step("s8", {"sum", source, 1, 1}, x, zeros({1})), flatten(reports), flatten(picture),
                 assign(total, add(total, one(9))), flatten(hold("s9", reshape(x, {9, 3}))),
                 dequantize(running), counted, calibrated_score(one(10), x, {3, 0.5F, 4, 2})})}}});
  return program;
}

}  // namespace motesmith
