#include "deploy/tflite_export.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "compile/passes/layer_values.h"
#include "deploy/costing.h"
#include "deploy/synthetic_inputs.h"
#include "import/tflite/export_tflite.h"
#include "ops/ops.h"

namespace motesmith {

TfliteExport export_for_tflite(const ProgramSetup& setup, const Deployment& deployment,
                               const fs::path& folder, const std::string& name) {
  const Graph& whole = deployment.trained.entry(kRunEntry).graph;
  std::vector<Value> network = schedule(whole);
  std::erase_if(network, [](const Value& node) { return node->data || node->type.element != Element::i8; });
  if (network.size() < 2 || !is_op(whole.outputs[0], ops::kSoftmax) ||
      whole.outputs[0]->name == "threshold" || deployment.trained.has(kFollowEntry)) {
    throw InputError(
        "--format tflite",
        "this form is only for a classifier that is an int8 network, with no rules, threshold or decoding",
        "Export it as C, or choose another trial.");
  }
  // The logits, under the softmax, must be the network's own.
  const Value logits = whole.outputs[0]->inputs.at(0);
  const Value last = is_op(logits, ops::kDequantize) ? logits->inputs[0] : logits;
  const Value input = ops::input("features", network.front()->type);
  const Bytes model = export_tflite({{input}, substitute({{}, {last}}, {{network.front(), input}}).outputs});

  Program steps = deployment.trained;
  steps.entries.at(0).graph = {whole.inputs, {network.front()}};
  const Program front = for_device(steps, setup.target, setup.ram_limit_bytes, setup.counts_state);
  ExportOptions options = deployment.options;
  options.name = name;
  options.self_test_windows = self_test_windows(front, deployment.sample_windows);
  options.notes = {
      fmt::format("This is only the front end: its output is the input of {}.tflite.", name),
      "That model's largest output is the answer, and a softmax of its real values gives probabilities.",
      "Its outputs are for: " + join(std::exchange(options.labels, {})) + "."};
  const TextFile file{name + ".tflite", {reinterpret_cast<const char*>(model.data()), model.size()}};
  TfliteExport exported{publish(front, options, setup.board, folder, {file})};
  const Executable executable = compile(front);
  for (const LayerCost& layer : layer_costs({&executable.routine(kRunEntry)}))
    exported.steps_in_c.push_back(layer.name);
  return exported;
}

}  // namespace motesmith
