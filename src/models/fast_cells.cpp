#include <cmath>

#include "models/backbone.h"

namespace motesmith {
namespace {

std::vector<Setting> cell_settings(Medium /*medium*/) {
  return {dropout_setting(),
          counted("model.state_units", {8, 16, 24, 32, 48, 64, 96}, 32, 1, 256),
          counted("model.input_rank", {0, 4, 8}, 0, 0, 256),
          counted("model.state_rank", {0, 4, 8, 16}, 0, 0, 256),
          {{"model.weight_sparsity", reals({0, 0.6, 0.8})}, RealRange{0, 0.95}}};
}

// Makes a weight matrix, as two low-rank factors if that saves weights.
Value cell_matrix(const std::string& name, int ins, int outs, int rank, double gain, Layers& layers) {
  std::vector<Value>& sparse = layers.model().pruning.sparse;
  const auto factor = [&](const std::string& part, int rows, int columns, double scale) {
    return sparse.emplace_back(layers.draw(name + part, {rows, columns}, scale * std::sqrt(3.0 / rows)));
  };
  if (rank == 0 || rank * (ins + outs) + outs >= ins * outs) return factor("", ins, outs, gain);
  const Value left = factor("_left", ins, rank, std::sqrt(gain));
  return ops::dense(left, factor("_right", rank, outs, std::sqrt(gain)), ops::zeros({outs}));
}

// zeta, nu and FastRNN's gate are one number for all the units, as published.
template <bool gated>
Value build_cell(const Value& x, const Point& point, Layers& layers) {
  const Value signal = as_signal(x);
  const int units = integer_at(point, "model.state_units");
  const auto for_each_unit = [&](const Value& number) {
    return ops::multiply(ops::constant(Tensor::of(std::vector(units, 1.0F))), number);
  };
  const auto share = [&](const char* name, float logit) {
    return for_each_unit(ops::logistic(Layers::filled(name, 1, logit)));
  };
  // The state starts out remembering about a quarter of the window.
  const auto memory = static_cast<float>(std::log(1 + signal->type.rows() / 4.0));
  const Value gate_bias = gated ? Layers::filled("cell_gate_bias", units, memory)
                                : for_each_unit(Layers::filled("cell_beta", 1, memory));
  const Value coefficients = ops::concat({gate_bias, layers.draw("cell_update_bias", {units}, 0.5),
                                          gated ? share("cell_zeta", 2) : ops::zeros({units}),
                                          gated ? share("cell_nu", -4) : share("cell_alpha", -memory)});
  const Value driving =
      cell_matrix("cell_w", signal->type.channels(), units, integer_at(point, "model.input_rank"), 1, layers);
  const Value recurring =
      cell_matrix("cell_u", units, units, integer_at(point, "model.state_rank"), 0.5, layers);
  return layers.outputs(named(
      ops::fast_cell(signal, driving, recurring, ops::reshape(coefficients, {4, units}), gated), "cell"));
}

}  // namespace

extern const Backbone kFastGrnn{"fastgrnn", cell_settings, build_cell<true>, {Medium::signal, Medium::audio}};
extern const Backbone kFastRnn{"fastrnn", cell_settings, build_cell<false>, {Medium::signal}};

}  // namespace motesmith
