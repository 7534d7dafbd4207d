#pragma once

#include <cstdint>

// These are element-wise kernels for training. kVectorSlack applies to their arrays.
namespace motesmith::simd {

// Returns how many floats fit in one of this processor's vectors.
int lane_count();

void add(const float* a, const float* b, int count, bool relu, float* out);
void subtract(const float* a, const float* b, int count, float* out);
void multiply(const float* a, const float* b, int count, float* out);
void relu_gradient(const float* dy, const float* y, int count, float* out);
// Zeroes a share `rate` of the values, chosen by `seed`, and scales up the rest to keep the mean.
void dropout(const float* x, int count, float rate, uint32_t seed, float* out);
void exp(const float* x, int count, float* out);
// Computes log(x + offset).
void log(const float* x, int count, float offset, float* out);
void logistic(const float* x, int count, float* out);
void softplus(const float* x, int count, float* out);
void tanh(const float* x, int count, float* out);
// Rounds to the nearest multiple of `step`, and clamps between `low` and `high`.
void round(const float* x, int count, float step, float low, float high, float* out);

void transpose(const float* x, int rows, int columns, float* out);

// Widens the bounds until they contain zero and all of x.
void widen_range(const float* x, int count, float* low, float* high);

// Adds scale times each row of x to `total`.
void add_rows(const float* x, int rows, int columns, float scale, float* total);
// Each row of out is scale * x.
void repeat_row(const float* x, int rows, int columns, float scale, float* out);

// The optimisers also clear the gradients, for the next batch to add to.
struct Update {
  float rate;  // For Adam, the learning rate includes both bias corrections.
  float keep;  // Decoupled weight decay leaves this share of a weight.
  float first_decay, second_decay, epsilon, gradient_scale;
};
// If `peaks` is not null, the update is AMSGrad.
void adam(const Update& step, int count, float* weights, float* gradients, float* first, float* second,
          float* peaks);
void sgd(const Update& step, int count, float* weights, float* gradients, float* velocities);

}  // namespace motesmith::simd
