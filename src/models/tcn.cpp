#include <fmt/core.h>

#include "models/backbone.h"

namespace motesmith {
namespace {

std::vector<Setting> tcn_settings(Medium medium) {
  return convolution_settings(medium,
                              {stride_setting(),
                               {{"model.blocks", IntegerRange{1, 4}}, IntegerRange{1, 10}, int64_t{3}},
                               counted("model.stacks", {1, 2}, 1, 1, 8),
                               counted("model.first_dilation", {1, 2}, 1, 1, 256),
                               counted("model.dilation_growth", {2, 3, 4}, 2, 1, 16),
                               one_of("model.skip_connections", booleans()),
                               {{"model.block_dropout", reals({0, 0.1})}, RealRange{0, 0.9}}});
}

// The network has stacks of residual blocks of two causal convolutions, with the dilation growing within each
// stack. Only the first block has the stride. With skip connections, the blocks' branches are summed in place
// of the last result.
Value build_tcn(const Value& x, const Point& point, Layers& layers) {
  const int filters = integer_at(point, "model.filters"), taps = integer_at(point, "model.kernel");
  const int blocks = integer_at(point, "model.blocks");
  const float rate = real_at(point, "model.block_dropout");
  Value hidden = as_signal(x), skipped;
  for (int block = 0, dilation = 0; block < blocks * integer_at(point, "model.stacks"); ++block) {
    const std::string name = fmt::format("block{}", block + 1);
    const int stride = block == 0 ? integer_at(point, "model.stride") : 1;
    dilation = block % blocks == 0 ? integer_at(point, "model.first_dilation")
                                   : dilation * integer_at(point, "model.dilation_growth");
    // A larger dilation would read only padding, just as this one does.
    dilation = std::min(dilation, hidden->type.rows());
    Value branch = layers.conv(name + "_conv1", hidden, filters, taps,
                               {stride, dilation, ops::Padding::causal, true, true});
    branch = layers.conv(name + "_conv2", layers.dropout(branch, rate), filters, taps,
                         {1, dilation, ops::Padding::causal, true});
    branch = layers.dropout(branch, rate);
    if (hidden->type != branch->type)
      hidden = layers.conv(name + "_skip", hidden, filters, 1, {.stride = stride});
    hidden = named(ops::add(branch, hidden, true), name + "_add");
    skipped = skipped ? named(ops::add(branch, skipped), name + "_sum") : branch;
  }
  return layers.outputs(average(is_on(point, "model.skip_connections") ? skipped : hidden));
}

}  // namespace

extern const Backbone kTcn{"tcn", tcn_settings, build_tcn, {Medium::signal, Medium::audio}};

}  // namespace motesmith
