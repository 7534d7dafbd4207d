// Trains a model of the train-speed benchmark on random data for about a second, and prints the samples a
// second, the parameters, and the nominal multiply-adds of training on one sample.
#include <chrono>
#include <iostream>

#include "models/backbone.h"
#include "ops/ops.h"
#include "train/learner.h"

namespace motesmith {
namespace {

constexpr int kBatch = 32, kExamples = 1024;

Graph network_named(std::string_view name) {
  const auto build = [](const Point& point, const Shape& shape, int classes) {
    return build_model(point, floats(shape), TargetType::classes, classes, 0).network;
  };
  if (name == "mlp") {
    return build(
        {{"model.backbone", "mlp"}, {"model.hidden_layers", 2}, {"model.units", 32}, {"model.dropout", 0.0}},
        {40}, 6);
  }
  if (name == "fastgrnn") {
    return build({{"model.backbone", "fastgrnn"},
                  {"model.state_units", 32},
                  {"model.input_rank", 0},
                  {"model.state_rank", 0}},
                 {128, 6}, 6);
  }
  const size_t digits = name.find_first_of("123456789");
  const int filters = digits == std::string_view::npos ? 32 : std::stoi(std::string(name.substr(digits)));
  if (name.starts_with("cnn")) {
    return build({{"model.backbone", "cnn"},
                  {"model.filters", filters},
                  {"model.kernel", 3},
                  {"model.conv_layers", 3},
                  {"model.downsample", "pool"},
                  {"model.summary", "mean"},
                  {"model.normalization", "batch"}},
                 {32, 32, 3}, 10);
  }
  if (name.starts_with("dscnn")) {
    return build({{"model.backbone", "dscnn"},
                  {"model.filters", filters},
                  {"model.kernel", 3},
                  {"model.stem_kernel", 10},
                  {"model.stride", 2},
                  {"model.separable_blocks", 3},
                  {"model.halvings", 0},
                  {"model.normalization", "batch"}},
                 {49, 10, 1}, 12);
  }
  return build({{"model.backbone", "tcn"},
                {"model.filters", filters},
                {"model.kernel", 5},
                {"model.blocks", 4},
                {"model.stride", 1},
                {"model.stacks", 1},
                {"model.first_dilation", 1},
                {"model.dilation_growth", 2},
                {"model.block_dropout", 0.0}},
               {128, 6}, 6);
}

int64_t products_of(const Graph& graph) {
  int64_t products = 0;
  for (const Value& node : schedule(graph)) {
    if (node->op->traits.has_weights || is_op(node, ops::kFastCell)) products += work_of(*node);
  }
  return products;
}

void measure(std::string_view name) {
  const Graph network = network_named(name);
  const int classes = network.outputs[0]->type.count();
  const int width = network.inputs[0]->type.count();
  Random random(1);
  std::vector<float> inputs(kExamples * width), targets(kExamples * classes);
  for (float& value : inputs) value = static_cast<float>(random.normal());
  std::vector<Example> examples;
  for (int i = 0; i < kExamples; ++i) {
    targets[i * classes + random.below(classes)] = 1;
    examples.push_back({&inputs[i * width], &targets[i * classes]});
  }
  Learner learner(network, {.batch_size = kBatch, .allows_bfloat16 = true});
  const auto train_epoch = [&] {
    for (int at = 0; at < kExamples; at += kBatch)
      learner.step(std::span(examples).subspan(at, kBatch), 1e-3F);
  };
  train_epoch();
  const auto start = std::chrono::steady_clock::now();
  double seconds = 0, samples = 0;
  while (seconds < 1) {
    train_epoch();
    samples += kExamples;
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  int parameters = 0;
  for (const Value& node : schedule(network))
    parameters += node->op->role == Role::parameter ? node->type.count() : 0;
  // Each product of the forward pass has one in each of its two gradients.
  std::cout << samples / seconds << " " << parameters << " " << 3 * products_of(network) << "\n";
}

}  // namespace
}  // namespace motesmith

// Usage: train_speed mlp|fastgrnn|dscnn|dscnnN|cnnN|tcnN
int main(int argc, char** argv) {
  if (argc < 2) return 2;
  motesmith::measure(argv[1]);
}
