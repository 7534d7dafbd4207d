// Runs one front end on the signal in a JSON request, for comparison with SciPy. It can also export it.
#include <iostream>
#include <nlohmann/json.hpp>

#include "compile/emit/c_export.h"
#include "compile/interpreter.h"
#include "ops/ops.h"
#include "ops/signal/signal_ops.h"

namespace motesmith {
namespace {

Value front_end(const Value& x, const nlohmann::json& request) {
  using namespace ops;
  const bool fixed = request.value("fixed", false);
  std::vector<float> scales;
  if (request.at("counts")) scales.assign(x->type.channels(), request.value("scale", 1.0F / 32768));
  if (request.contains("cutoff")) {
    const Pass pass = request.at("btype") == "high" ? Pass::high : Pass::low;
    return fixed ? butterworth_fixed(x, scales, pass, request.at("cutoff"), request.at("order"))
                 : butterworth(x, pass, request.at("cutoff"), request.at("order"));
  }
  const Framing framing{request.at("length"), request.at("step")};
  const Spacing spacing = request.at("mel") ? Spacing::mel : Spacing::linear;
  const int count = request.at("bands");
  const double rate_hz = request.at("rate_hz");
  const float floor = request.at("floor");
  const BandInput input{scales, request.value("offsets", std::vector<float>())};
  const auto unscaled = request.value("packed", false) ? log_bands_packed : log_bands;
  Value bands = fixed ? log_bands_fixed(x, input, framing, count, spacing, rate_hz, floor)
                      : unscaled(x, framing, count, spacing, rate_hz, floor);
  if (request.contains("coefficients")) return cepstrum(bands, count, request.at("coefficients"));
  if (bands->type.element == Element::f32) return bands;
  return from_counts(bands, std::vector<float>(bands->type.channels(), kLogBandStep));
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
  if (request.contains("export")) {
    const ExportOptions options{.name = request.at("name"), .self_test_windows = {window}};
    for (const TextFile& file : export_c({{{kRunEntry, {{x}, {y}}}}}, options))
      write_file(request.at("export").get<fs::path>() / file.name, file.text);
  }
  Interpreter host(compile(Graph{{x}, {y}}));
  host.call(kRunEntry, window.data());
  std::cout << nlohmann::json{{"shape", y->type.shape}, {"values", from_bytes<float>(host.output())}};
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
