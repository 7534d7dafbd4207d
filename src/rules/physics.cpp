#include "rules/physics.h"

#include "graph/kernels.h"
#include "ops/rules/symbolic.h"
#include "ops/signal/signal_ops.h"

namespace motesmith::rules {
namespace {

Value as_signal(const Value& channel) { return ops::reshape(channel, {channel->type.count(), 1}); }

}  // namespace

Value step_mask(const Value& channel, double cutoff, float sigmas) {
  const Value smooth = ops::butterworth(as_signal(channel), ops::Pass::low, cutoff, 5);
  const Value threshold = ops::scaled(ops::square_root(ops::variance(smooth)), sigmas);
  return ops::flatten(ops::compare(ops::subtract(smooth, ops::mean(smooth)), threshold, MS_GREATER));
}

Value fourier_level(const Value& channel) {
  const Value power = ops::spectrum(as_signal(channel));
  return ops::mean(ops::square_root(ops::slice_rows(power, 1, power->type.rows() - 1)));
}

}  // namespace motesmith::rules
