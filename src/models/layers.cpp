#include "models/layers.h"

#include <cmath>

namespace motesmith {
namespace {

constexpr double kBiasBound = 0.02;

float share_at(const Point& point, const std::string& name) {
  return point.contains(name) ? real_at(point, name) : 0;
}

}  // namespace

Value as_signal(const Value& x) {
  const int rows = x->type.shape.size() > 1 ? x->type.shape[0] : 1;
  return ops::reshape(x, {rows, x->type.count() / rows});
}

Value average(const Value& x) {
  return named(ops::mean(ops::reshape(x, {x->type.rows(), x->type.channels()})), "average");
}

Layers::Layers(const Point& point, TargetType target_type, int outputs, uint64_t seed,
               rules::Translation* rules)
    : random_(seed),
      target_type_(target_type),
      outputs_(outputs),
      dropout_rate_(share_at(point, "model.dropout")),
      rules_(rules),
      own_layer_(point.contains("model.layer") ? word_at(point, "model.layer") : kNoLayer) {
  if (point.contains("model.normalization"))
    normalization_ = named_at<Normalization>(point, "model.normalization", normalization_names());
  model_.pruning.channel_share = share_at(point, "model.sparsity");
  model_.pruning.weight_share = share_at(point, "model.weight_sparsity");
}

Value Layers::draw(const std::string& name, const Shape& shape, double bound) {
  std::vector<float> values(floats(shape).count());
  for (float& value : values) value = static_cast<float>(random_.uniform(-bound, bound));
  return ops::parameter(name, Tensor::of(values, shape));
}

// The weights have half the variance of He initialisation, so that Adam's first steps need not shrink them.
Value Layers::draw_weights(const std::string& name, const Shape& shape) {
  return draw(name, shape, std::sqrt(3.0 / floats(shape).rows()));
}

Value Layers::filled(const std::string& name, int count, float value) {
  return ops::parameter(name, Tensor::of(std::vector(count, value)));
}

void Layers::allow_pruning(bool allowed, std::vector<Value> parameters) {
  if (!allowed || model_.pruning.channel_share == 0) return;
  model_.pruning.layers.push_back(std::move(parameters));
  model_.is_sized_by_training = true;
}

Value Layers::dense(const std::string& name, const Value& x, int units, bool relu, bool prunable) {
  const Value weights = draw_weights(name + "_weights", {x->type.count(), units});
  const Value bias = draw(name + "_bias", {units}, kBiasBound);
  allow_pruning(prunable, {weights, bias});
  return named(ops::dense(ops::flatten(x), weights, bias, relu), name);
}

Value Layers::symbolic(rules::Translation& rules, const std::string& name, const Value& x,
                       const std::vector<int>& sizes) {
  return rules.layer(name, ops::flatten(x), sizes,
                     [&](const std::string& weight, const Shape& shape, double centre, double spread) {
                       std::vector<float> values(floats(shape).count());
                       for (float& value : values)
                         value = static_cast<float>(random_.uniform(centre - spread, centre + spread));
                       return ops::parameter(weight, Tensor::of(values, shape));
                     });
}

Value Layers::outputs(const Value& summary) {
  const Value last = own_layer_ == kNoLayer ? summary : symbolic(*rules_, own_layer_, summary);
  return dense("logits", dropout(last, dropout_rate_), outputs_, false);
}

Value Layers::conv(const std::string& name, const Value& x, int filters, int taps, const Conv& conv) {
  const Value input = x->type.shape.size() == 3 ? x : as_signal(x);
  Shape shape{taps};
  if (input->type.shape.size() == 3) shape.push_back(conv.column_taps > 0 ? conv.column_taps : taps);
  ops::WindowAxes window_axes;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    window_axes.push_back(
        ops::window_axis(input->type.shape[axis], shape[axis], conv.padding, conv.stride, conv.dilation));
  if (!conv.by_channel) shape.push_back(input->type.channels());
  shape.push_back(filters);
  const auto layer = [&](const Value& weights, const Value& bias, bool relu) {
    return named((conv.by_channel ? ops::depthwise : ops::conv)(input, weights, bias, window_axes, relu, {}),
                 name);
  };

  const Value weights = draw_weights(name + "_weights", shape),
              bias = draw(name + "_bias", {filters}, kBiasBound);
  const Normalization normalization = conv.normalization.value_or(normalization_);
  const Value gain = filled(name + "_gain", filters, 1);
  if (normalization == Normalization::layer) {
    const Value standard = ops::layer_norm(layer(weights, ops::zeros({filters}), false));
    return named(ops::add(ops::multiply(standard, gain), bias, conv.relu), name + "_norm");
  }
  allow_pruning(conv.prunable, {normalization == Normalization::none ? weights : gain, bias});
  if (normalization == Normalization::none) return layer(weights, bias, conv.relu);
  if (normalization == Normalization::batch)
    return ops::batch_norm(layer(weights, ops::zeros({filters}), false), gain, bias, conv.relu);
  const Value inverse_norms = ops::inverse_root(ops::sum_rows(ops::multiply(weights, weights)));
  return layer(ops::multiply(weights, ops::multiply(inverse_norms, gain)), bias, conv.relu);
}

}  // namespace motesmith
