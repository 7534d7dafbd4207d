// Answers one JSON request with what the product computes, for comparison with Python libraries.
#include <iostream>

#include "compile/interpreter.h"
#include "models/backbone.h"
#include "study/record_json.h"
#include "train/learner.h"
#include "train/solvers/linear_model.h"
#include "windowed/front_ends/feature_library.h"

namespace motesmith {
namespace {

using nlohmann::json;

json features(const Point& point, const TensorType& type, const json& request) {
  const Channels channels{type.channels(), {{{0, 1, 2}}}, request.at("count_scales")};
  const bool takes_counts = !channels.count_scales.empty();
  const Arithmetic arithmetic = request.at("fixed") ? Arithmetic::fixed : Arithmetic::floating;
  const Value x = ops::input("x", {takes_counts ? Element::i16 : Element::f32, type.shape});
  const json& signal = request.at("signal");
  const Bytes window = takes_counts ? to_bytes(signal.get<std::vector<int16_t>>())
                                    : to_bytes(signal.get<std::vector<float>>());
  Interpreter host(compile(Graph{{x}, {build_features(x, channels, arithmetic, point)}}));
  host.call(kRunEntry, window.data());
  return from_bytes<float>(host.output());
}

json parameters_of(const Graph& network) {
  json parameters;
  for (const Value& node : schedule(network)) {
    if (node->op->role == Role::parameter)
      parameters[node->name] = {{"shape", node->type.shape},
                                {"values", from_bytes<float>(node->data->bytes)}};
  }
  return parameters;
}

// The parameters before and after some steps on one batch.
json training(const Point& point, const TensorType& type, const json& request) {
  const std::vector<std::vector<float>> inputs = request.at("inputs"), targets = request.at("targets");
  std::vector<Example> batch(inputs.size());
  for (size_t i = 0; i < batch.size(); ++i) batch[i] = {inputs[i].data(), targets[i].data()};
  const Graph network =
      build_model(point, type, TargetType::classes, static_cast<int>(targets[0].size()), 1).network;
  const std::string optimiser = request.at("optimiser");
  Learner learner(network, {.batch_size = static_cast<int>(batch.size()),
                            .loss = request.at("regresses") ? squared_error_loss : cross_entropy_loss,
                            .optimiser = optimiser == "sgd"       ? Optimiser::sgd
                                         : optimiser == "amsgrad" ? Optimiser::amsgrad
                                                                  : Optimiser::adam,
                            .weight_decay = request.at("weight_decay")});
  for (const float rate : request.at("rates")) learner.step(batch, rate);
  return {{"before", parameters_of(network)},
          {"after", parameters_of(learner.network())},
          {"loss", learner.loss(batch)}};
}

json linear(const TensorType& type, const json& request) {
  const std::vector<float> inputs = request.at("rows"), targets = request.at("targets");
  const std::vector<int> groups = request.at("groups");
  const LinearModel model = fit_linear({type.count(), static_cast<int>(targets.size() / groups.size()),
                                        inputs, targets, groups, request.at("has_classes")},
                                       {request.value("is_discriminant", false), request.value("kept", 0)});
  return {{"weights", model.weights}, {"biases", model.biases}};
}

}  // namespace
}  // namespace motesmith

int main() try {
  using namespace motesmith;
  const json request = json::parse(std::cin);
  const Point point = point_of(request.at("point"));
  const TensorType type = floats(request.at("shape"));
  if (request.contains("rows")) {
    std::cout << linear(type, request);
  } else {
    std::cout << (request.contains("signal") ? features : training)(point, type, request);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
