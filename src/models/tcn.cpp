#include <fmt/core.h>

#include <numeric>

#include "models/backbone.h"

namespace motesmith {
namespace {

std::vector<Setting> tcn_settings(Medium medium) {
  std::vector<Setting> settings =
      convolution_settings(medium, {stride_setting(),
                                    {{"model.blocks", IntegerRange{1, 4}}, IntegerRange{1, 10}, int64_t{3}},
                                    counted("model.stacks", {1, 2}, 1, 1, 8),
                                    counted("model.first_dilation", {1, 2}, 1, 1, 256),
                                    counted("model.dilation_growth", {2, 3, 4}, 2, 1, 16),
                                    one_of("model.skip_connections", booleans()),
                                    one_of("model.padding", words({"causal", "none"})),
                                    {{"model.block_dropout", reals({0, 0.1})}, RealRange{0, 0.9}}});
  if (medium == Medium::audio)
    settings.push_back({{"model.summary", words({"mean"})}, words({"mean", "maximum"})});
  return settings;
}

// Without padding, dilations are capped so that at least one row in this many is left. A maximum needs only
// the row that sees the whole event.
constexpr int kMostShrinkage = 3, kMostShrinkageForMaximum = 5;

bool takes_maximum(const Point& point) {
  return point.contains("model.summary") && word_at(point, "model.summary") == "maximum";
}

// Returns each block's dilation, which grows within a stack up to `most`.
std::vector<int> dilations_of(const Point& point, int most) {
  std::vector<int> dilations;
  for (int stack = 0; stack < integer_at(point, "model.stacks"); ++stack) {
    for (int block = 0; block < integer_at(point, "model.blocks"); ++block) {
      const int wanted = block == 0 ? integer_at(point, "model.first_dilation")
                                    : dilations.back() * integer_at(point, "model.dilation_growth");
      dilations.push_back(std::min(wanted, most));
    }
  }
  return dilations;
}

// Returns the largest dilations at which the blocks fit the window with no padding, or none if they never do.
std::vector<int> unpadded_dilations(const Point& point, int rows) {
  const int reach = integer_at(point, "model.kernel") - 1, stride = integer_at(point, "model.stride");
  for (int most = std::ranges::max(dilations_of(point, rows)); most > 0; --most) {
    std::vector<int> dilations = dilations_of(point, most);
    // All but the first convolution come after the stride.
    const int64_t lost =
        int64_t{reach} *
        (dilations[0] +
         stride * (2 * std::reduce(dilations.begin(), dilations.end(), int64_t{0}) - dilations[0]));
    if ((rows - lost) * (takes_maximum(point) ? kMostShrinkageForMaximum : kMostShrinkage) >= rows)
      return dilations;
  }
  return {};
}

Value newest_rows(const Value& x, int count) {
  return count == x->type.rows() ? x : ops::slice_rows(x, x->type.rows() - count, count);
}

// The network has stacks of residual blocks of two causal convolutions, with the dilation growing within each
// stack. Only the first block has the stride. With skip connections, the blocks' branches are summed in place
// of the last result. With no padding, no row depends on where the window starts, so a stream computes each
// once.
Value build_tcn(const Value& x, const Point& point, Layers& layers) {
  const int filters = integer_at(point, "model.filters"), taps = integer_at(point, "model.kernel");
  const float rate = real_at(point, "model.block_dropout");
  Value hidden = as_signal(x), skipped;
  std::vector<int> dilations;
  if (point.contains("model.padding") && word_at(point, "model.padding") == "none")
    dilations = unpadded_dilations(point, hidden->type.rows());
  const ops::Padding padding = dilations.empty() ? ops::Padding::causal : ops::Padding::valid;
  if (dilations.empty()) dilations = dilations_of(point, hidden->type.rows());
  for (size_t block = 0; block < dilations.size(); ++block) {
    const std::string name = fmt::format("block{}", block + 1);
    const int stride = block == 0 ? integer_at(point, "model.stride") : 1;
    // A larger dilation would read only padding, just as this one does.
    const int dilation = std::min(dilations[block], hidden->type.rows());
    Value branch =
        layers.conv(name + "_conv1", hidden, filters, taps, {stride, dilation, padding, true, true});
    branch = layers.conv(name + "_conv2", layers.dropout(branch, rate), filters, taps,
                         {1, dilation, padding, true});
    branch = layers.dropout(branch, rate);
    const int rows = branch->type.rows();
    // Cropping the input itself would give it a second quantisation, so it always goes through a layer first.
    const bool crops_input = block == 0 && padding == ops::Padding::valid;
    if (crops_input || hidden->type.channels() != filters || (stride > 1 && hidden->type.rows() > 1))
      hidden = layers.conv(name + "_skip", hidden, filters, 1, {.stride = stride});
    hidden = named(ops::add(branch, newest_rows(hidden, rows), true), name + "_add");
    skipped = skipped ? named(ops::add(branch, newest_rows(skipped, rows)), name + "_sum") : branch;
  }
  const Value& last = is_on(point, "model.skip_connections") ? skipped : hidden;
  return layers.outputs(takes_maximum(point)
                            ? named(ops::max_pool(last, {last->type.rows()}, {{}}), "maximum")
                            : average(last));
}

}  // namespace

extern const Backbone kTcn{"tcn", tcn_settings, build_tcn, {Medium::signal, Medium::audio}};

}  // namespace motesmith
