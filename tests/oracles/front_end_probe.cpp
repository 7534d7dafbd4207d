// Runs one front end on the signal in a JSON request, for comparison with SciPy.
#include <iostream>
#include <nlohmann/json.hpp>

#include "compile/interpreter.h"
#include "ops/ops.h"
#include "ops/signal/signal_ops.h"

namespace motesmith {
namespace {

Value front_end(const Value& x, const nlohmann::json& request) {
  using namespace ops;
  if (request.contains("cutoff")) {
    return butterworth(x, request.at("btype") == "high" ? Pass::high : Pass::low, request.at("cutoff"),
                       request.at("order"));
  }
  const Value bands = log_bands(x, {request.at("length"), request.at("step")}, request.at("bands"),
                                request.at("mel") ? Spacing::mel : Spacing::linear, request.at("rate_hz"),
                                request.at("floor"));
  return request.contains("coefficients") ? cepstrum(bands, request.at("bands"), request.at("coefficients"))
                                          : bands;
}

}  // namespace
}  // namespace motesmith

int main() try {
  using namespace motesmith;
  const auto request = nlohmann::json::parse(std::cin);
  const bool takes_counts = request.at("counts");
  const auto& signal = request.at("signal");
  const Bytes window = takes_counts ? to_bytes(signal.get<std::vector<int16_t>>())
                                    : to_bytes(signal.get<std::vector<float>>());
  const Value x = ops::input("x", {takes_counts ? Element::i16 : Element::f32, request.at("shape")});
  const Value y = front_end(x, request);
  Interpreter host(compile(Graph{{x}, {y}}));
  host.call(kRunEntry, window.data());
  std::cout << nlohmann::json{{"shape", y->type.shape}, {"values", from_bytes<float>(host.output())}};
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
