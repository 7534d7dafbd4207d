#include "deploy/imported.h"

#include <fmt/core.h>

#include <cmath>

#include "base/error.h"
#include "base/input_limits.h"
#include "base/random.h"
#include "compile/interpreter.h"
#include "compile/stream/slide.h"
#include "compile/stream/time_axis.h"
#include "graph/op.h"
#include "import/tflite/import_tflite.h"
#include "ops/ops.h"

namespace motesmith {
namespace {

constexpr int64_t kMostEmulatedCycles = 1'000'000'000;
constexpr int64_t kLargestFileBytes = 64 << 20;

std::vector<TensorType> types_of(const std::vector<Value>& values) {
  std::vector<TensorType> types(values.size());
  std::ranges::transform(values, types.begin(), &Node::type);
  return types;
}

// The C API has one input and one output, so several lie one after another.
Graph with_single_ports(Graph graph, const std::string& place) {
  for (const auto& [values, side] :
       {std::pair(&graph.inputs, "inputs"), std::pair(&graph.outputs, "outputs")}) {
    const auto differ = [](const Value& a, const Value& b) { return a->type.element != b->type.element; };
    if (std::ranges::adjacent_find(*values, differ) != values->end()) {
      throw InputError(place, fmt::format("its {} are of different types", side),
                       fmt::format("Convert the model with one type for all its {}.", side));
    }
  }
  if (graph.inputs.size() > 1) {
    int total = 0, first = 0;
    for (const Value& input : graph.inputs) total += input->type.count();
    const Value all = ops::input("inputs", {graph.inputs[0]->type.element, {total}});
    std::vector<Value> parts;
    for (const TensorType& type : types_of(graph.inputs)) {
      parts.push_back(ops::relabel(ops::reshape(ops::slice_rows(all, first, type.count()), type.shape),
                                   type.quantization));
      first += type.count();
    }
    graph = {{all}, outputs_for(graph, parts)};
  }
  if (graph.outputs.size() > 1) {
    for (Value& output : graph.outputs) output = ops::relabel(ops::flatten(output), {});
    graph.outputs = {named(ops::concat(graph.outputs), "outputs")};
  }
  return graph;
}

// The values lie within `spread` of zero, as a share of the quantised range or of 1.
Bytes random_input(const TensorType& type, double spread) {
  Random random(1);
  std::vector<float> values(type.count());
  for (float& value : values) value = static_cast<float>(random.uniform(-spread, spread));
  if (type.element == Element::f32) return to_bytes(values);
  const long lowest = type.element == Element::u8 ? 0 : -128;
  Bytes quantized(values.size());
  std::ranges::transform(values, quantized.begin(), [&](float value) {
    return static_cast<std::byte>(
        std::clamp(std::lround(128 * value) + type.quantization.zero_point, lowest, lowest + 255));
  });
  return quantized;
}

// Gives a small input, which leaves a self-test's outputs unsaturated, and a full-scale one. NaNs differ
// between processors, so an input that gives any is left out.
std::vector<Bytes> trial_inputs(const Program& program, const std::string& place) {
  const Graph& graph = program.entry(kRunEntry).graph;
  Interpreter host(compile(program));
  std::vector<Bytes> inputs;
  for (const double spread : {0.125, 1.0}) {
    Bytes input = random_input(graph.inputs[0]->type, spread);
    host.call(kRunEntry, input.data());
    const auto is_finite = [](float value) { return std::isfinite(value); };
    if (graph.outputs[0]->type.element != Element::f32 || std::ranges::all_of(host.floats(), is_finite))
      inputs.push_back(std::move(input));
  }
  if (inputs.empty())
    throw InputError(place, "its outputs are not finite, even for small inputs",
                     "Check its weights, and convert it again.");
  return inputs;
}

Costing cost_imported(const ResourceBudget& budget, const Program& program, const std::vector<Bytes>& inputs,
                      std::vector<std::string>& warnings) {
  const std::unique_ptr<Device> device = device_for(budget.board);
  if (device && estimate_costs(program, budget.board).costs.cycles < kMostEmulatedCycles) {
    Workload workload{.windows = inputs, .cycle_limit = kMostEmulatedCycles};
    if (program.stride > 0) workload.stream = inputs.back();
    Costing costing = cost_program(budget, device.get(), program, {}, workload);
    if (!costing.is_cut_off) return costing;
  }
  warnings.push_back(
      !device ? estimate_warning(budget.board)
              : "the model takes a billion cycles or more, too long to emulate, so its costs are only "
                "estimated. Without an FPU, an int8 model is tens of times quicker than a float one");
  return cost_program(budget, nullptr, program, {}, {});
}

Graph read_model(const fs::path& file) {
  const std::string bytes =
      read_within(file, kLargestFileBytes, "Give a model that is made for a microcontroller.");
  return import_tflite(std::as_bytes(std::span(bytes)), file.string());
}

Program shipped_form(const Graph& graph, const std::string& place, const Board& board, int64_t ram_bytes,
                     const OptimiseOptions& passes) {
  return for_device({{{kRunEntry, with_single_ports(graph, place)}}}, target_for(board), ram_bytes, false,
                    passes);
}

// Throws an InputError unless some layer with weights can reuse its work.
Program streamed_form(const Graph& imported, const ImportJob& job, Imported& result) {
  const std::string place = job.model.string(),
                    remedy = "Compile it without --stream, and call model_run on each window.";
  if (imported.inputs.size() > 1)
    throw InputError(place, "it has several inputs, so it has no one time axis", remedy);
  const Graph graph = simplify(with_time_first(with_single_ports(imported, place)));
  if (graph.inputs[0]->type.shape.size() < 2)
    throw InputError(place, "its input is one vector, which has no time axis", remedy);
  const int stride = natural_stride(graph);
  const Slider slider(graph, stride);
  if (std::ranges::none_of(slider.sliding_steps(),
                           [](const Value& step) { return step->op->traits.has_weights; }))
    throw InputError(place, "it cannot slide along its time axis, because of layer " + slider.obstacle(),
                     remedy);
  result.sliding = {graph.inputs[0]->type.shape[0], stride, slider.obstacle()};
  return for_device(with_streaming(graph, stride), target_for(job.budget.board), job.budget.ram_bytes, true,
                    job.passes);
}

}  // namespace

Program imported_program(const fs::path& model, const Board& board) {
  return shipped_form(read_model(model), model.string(), board, board.ram_bytes, {});
}

Imported compile_imported(const ImportJob& job) {
  const Graph graph = read_model(job.model);
  if (job.passes.after_pass) job.passes.after_pass("import", graph);
  Imported result{types_of(graph.inputs), types_of(graph.outputs)};
  result.warnings = estimator_warnings(job.budget.estimator.get());
  for (const Value& node : schedule(graph))
    result.multiplications += node->op->traits.has_weights ? work_of(*node) : 0;

  const std::string place = job.model.string();
  const Program program = job.budget.counts_state ? streamed_form(graph, job, result)
                                                  : shipped_form(graph, place, job.budget.board,
                                                                 job.budget.ram_bytes, job.passes);
  const std::vector<Bytes> inputs = trial_inputs(program, place);
  const Costing& costing = result.costing = cost_imported(job.budget, program, inputs, result.warnings);
  if (!costing.excess.empty()) {
    throw NothingFits(fmt::format(
        "{} does not fit {}. It is over in {}\n  Raise that limit, or use a larger board or a smaller model.",
        place, job.budget.board.name, costing.excess));
  }
  if (!costing.fault.empty()) throw std::runtime_error("the program did not run: " + costing.fault);
  ensure(!costing.differs_from_host, "the device gives the host's outputs, bit for bit");
  ExportOptions options{.name = job.name,
                        .stride = program.stride,
                        .notes = {"From " + job.model.filename().string() + "."},
                        .self_test_windows = {inputs[0]},
                        .input_parts = result.inputs,
                        .output_parts = result.outputs,
                        .format = job.format};
  add_costs(options, costing.costs.value(), job.budget.board.name);
  result.published = publish(program, options, job.board, job.folder);
  return result;
}

}  // namespace motesmith
