#include "import/tflite/import_tflite.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "graph/op.h"
#include "import/tflite/operators.h"

namespace motesmith::importer::tflite {
namespace {

const OperatorImporter* rule_for(Code code) {
  for (const OperatorImporters family :
       {activation_importers(), arithmetic_importers(), batch_importers(), join_importers(),
        layer_importers(), reduction_importers(), shape_importers(), slice_importers()}) {
    if (const auto found = std::ranges::find(family, code, &OperatorImporter::code); found != family.end())
      return &*found;
  }
  return nullptr;
}

// Lists all the unsupported operators at once, so that the user need not find them one conversion at a time.
void refuse_unsupported(const ModelFile& file) {
  std::set<int> varying(file.inputs().begin(), file.inputs().end());
  std::set<std::string> names;
  for (const Operator& op : file.operators()) {
    const bool varies =
        op.code != Code::SHAPE && std::ranges::any_of(op.inputs, [&](int x) { return varying.contains(x); });
    if (varies) varying.insert(op.outputs.begin(), op.outputs.end());
    if (const OperatorImporter* rule = rule_for(op.code); !rule || (rule->only_constants && varies))
      names.insert(op.name);
  }
  if (!names.empty())
    throw ImportError("the model uses unsupported operators: " + join({names.begin(), names.end()}),
                      kChangeModel);
}

Value import_input(Tensors& tensors, int tensor) {
  const Operand x = tensors.file().declared(tensor);
  support(x.element != Element::i32 && !x.numbers, "an input is not float32, int8 or uint8 data");
  if (std::ranges::any_of(tensors.file().open_axes(tensor), [](int axis) { return axis > 0; }))
    throw ImportError("an input's size is not fixed",
                      "Convert the model with every size given but the batch.");
  Value input = ops::input("", {x.element, without_batch(x.shape), x.quantization});
  tensors.write(tensor, operand_of(input, x.shape), nullptr);
  return input;
}

void import_operator(Tensors& tensors, const Operator& op) {
  expect(op.outputs.size() == 1 || op.code == Code::SPLIT || op.code == Code::SPLIT_V,
         "it should have one output");
  for (const int input : op.inputs) {
    if (input != kAbsent && tensors.read(input).numbers) tensors.spend(tensors.read(input).count());
  }
  for (OperatorContext step{tensors, op}; step.output < std::ssize(op.outputs); ++step.output) {
    const int tensor = op.outputs[step.output];
    expect(!tensors.file().is_constant(tensor) || step.declared().count() == 0, "its output is a constant");
    Operand y = step.relabelled(rule_for(op.code)->import(step));
    if (const Shape said = step.declared().shape; !said.empty() && tensors.file().open_axes(tensor).empty()) {
      expect(without_ones(said) == without_ones(y.shape), "its output has the wrong shape");
      y.shape = said;
    }
    tensors.write(tensor, std::move(y), &op);
  }
}

// Names each node after its op, because the file's own names are long and are not C identifiers.
Graph with_names(const Graph& graph) {
  std::map<std::string_view, int> counts;
  return rewrite(graph, [&](const Value& value, std::vector<Value> inputs) {
    const std::string_view stem = value->op->name.substr(0, value->op->name.find("_int8"));
    Node node = *value;
    node.inputs = std::move(inputs);
    node.name = fmt::format("{}{}", stem, ++counts[stem]);
    return make(std::move(node));
  });
}

}  // namespace
}  // namespace motesmith::importer::tflite

motesmith::Graph motesmith::import_tflite(std::span<const std::byte> file, const std::string& place) {
  using namespace importer;
  using namespace importer::tflite;
  std::string within;
  try {
    const ModelFile model(file);
    refuse_unsupported(model);
    Tensors tensors(model);
    Graph graph;
    for (const int tensor : model.inputs()) graph.inputs.push_back(import_input(tensors, tensor));
    for (int number = 0; const Operator& op : model.operators()) {
      within = fmt::format("operator {} ({}): ", number++, op.name);
      import_operator(tensors, op);
    }
    within.clear();
    for (const int tensor : model.outputs()) {
      const Operand& y = tensors.read(tensor);
      support(y.value != nullptr, "an output is a constant");
      graph.outputs.push_back(y.as(without_batch(y.shape)));
    }
    return with_names(graph);
  } catch (const ImportError& refusal) {
    throw InputError(place, within + refusal.what(), refusal.remedy);
  } catch (const GraphError& error) {
    throw InputError(place, within + error.what(), kChangeModel);
  }
}
