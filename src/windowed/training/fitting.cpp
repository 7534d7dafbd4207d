#include "windowed/training/fitting.h"

#include "compile/interpreter.h"
#include "compile/passes/int8_pass.h"
#include "compile/passes/layer_values.h"
#include "ops/nn/weighted_layer.h"
#include "problem/pixels.h"
#include "rules/filter.h"
#include "train/freeze.h"
#include "train/scaling/scaling.h"
#include "windowed/constraints/constrained_fit.h"
#include "windowed/training/scene_examples.h"

namespace motesmith {
namespace {

// A solver holds all its rows at once. It gets augmented copies only while they fit in this.
constexpr size_t kMostSolverFloats = 12'000'000;
constexpr int kMostFloatLayerInputs = 128;

Graph scaling_of(const Candidate& candidate, const LabelledRows& data, std::span<const int> rows) {
  const Value& x = candidate.model.network.inputs.at(0);
  if (!candidate.needs_scaling) return {{x}, {x}};
  const HeadTraits& head = candidate.head->traits;
  const OutOfRange beyond = head.extrapolates ? OutOfRange::extrapolate : OutOfRange::clip;
  return {{x}, {fit_scaling(x, data, rows, head.is_one_class ? OutOfRange::keep : beyond)}};
}

// A 16-bit image would take twice its memory again as floats.
bool scales_in_integers(const Candidate& candidate) {
  const auto is_deep_image = [](const Value& input) { return input->type.element == Element::u16; };
  return candidate.arithmetic == Arithmetic::fixed ||
         std::ranges::any_of(candidate.features.inputs, is_deep_image);
}

Graph with_fixed_scaling(const Graph& model) {
  return rewrite(model, [](const Value& node, std::vector<Value> inputs) {
    if (is_op(node, ops::kCompand)) return ops::compand_fixed(with_inputs(node, std::move(inputs)));
    if (!is_op(node, ops::kQuantize)) return with_inputs(node, std::move(inputs));
    Value source = inputs[0];
    while (source->op->traits.is_view) source = source->inputs[0];
    if (!is_op(source, ops::kStandardize)) return with_inputs(node, std::move(inputs));
    return ops::reshape(named(ops::quantize_fixed(source, node->type.quantization), source->name),
                        node->type.shape);
  });
}

Graph with_small_code(const Graph& model) {
  return rewrite(model, [](const Value& old, std::vector<Value> inputs) {
    const Value node = with_inputs(old, std::move(inputs));
    return node->op->traits.has_weights ? with_attribute(ops::with_strip(node, 0), ops::kSmallCode, 1) : node;
  });
}

Graph with_needed_precision(const TrainingTargets& targets, Graph network) {
  Value& output = network.outputs[0];
  if (targets.needs_fine_outputs && is_op(output, ops::kDense) &&
      output->in(0).count() <= kMostFloatLayerInputs)
    output = with_attribute(output, kKeepsFloat, 1);
  return network;
}

Graph with_last_nodes(const TrainingTargets& targets, Graph network) {
  network.outputs[0] = targets.last_nodes(network.inputs[0], network.outputs[0]);
  return network;
}

Graph solved(const Candidate& candidate, const Graph& scaling, const FeatureMatrix& matrix,
             const LabelledRows& data, std::span<const int> rows, const std::stop_token& cancel,
             double& work) {
  const std::vector<int> sample = even_sample(rows, kMostSolverFloats / data.width);
  const size_t variants = std::min(data.variants.size(), kMostSolverFloats / data.width / sample.size());
  std::vector<float> inputs, targets;
  for (size_t variant = 0; variant < variants; ++variant) {
    std::ranges::copy(run_rows(scaling, data, sample, variant), std::back_inserter(inputs));
    for (const int row : sample)
      targets.insert(targets.end(), data.target(row, variant), data.target(row, variant) + data.target_width);
  }
  std::vector<int> units(sample.size());
  std::ranges::transform(sample, units.begin(), [&](int row) {
    return matrix.problem().data.segments[matrix.windows()[row].segment].unit;
  });
  work += candidate.model.solving_work(static_cast<int>(variants * sample.size()));
  return {scaling.inputs, {candidate.model.solve(scaling.outputs[0], {inputs, targets, units, cancel})}};
}

bool is_all_float(const Graph& graph) {
  return std::ranges::all_of(schedule(graph),
                             [](const Value& node) { return node->type.element == Element::f32; });
}

void finish_model(FittedModel& model, const Candidate& candidate, const Graph& network,
                  const TrainingTargets& targets, const LabelledRows& data, std::span<const int> rows,
                  TrainingOptions options, FineTuning tuning, const std::stop_token& cancel) {
  model.graph = with_last_nodes(targets, model.twin = network);
  // Trees are integer from the start.
  if (candidate.training.is_int8 && is_all_float(network)) {
    options.epochs = model.epochs;
    if (candidate.head->traits.extrapolates) options.headroom = kHeadroom;
    const Quantized whole =
        quantized(with_needed_precision(targets, network), data, rows, options, tuning, cancel);
    model.twin = whole.source;
    model.work +=
        candidate.example_work * static_cast<double>(rows.size()) * options.row_share * whole.tuning_epochs;
    model.unquantized = std::exchange(model.graph, with_last_nodes(targets, whole.network));
  }
  if (!candidate.head->traits.gives_probabilities) model.twin = with_last_nodes(targets, model.twin);
  if (scales_in_integers(candidate)) model.graph = with_fixed_scaling(model.graph);
  model.graph = candidate.decision.decoded(model.graph, candidate.conditions.signals);
  if (candidate.decision.diagram) model.unquantized.reset();
}

}  // namespace

FittedModel fit_model(const Candidate& candidate, const FeatureMatrix& matrix, const Fold& fold,
                      TrainingHooks hooks, Parent parent) {
  LabelledRows data = matrix.data();
  const std::vector<int>& rows = fold.training;
  TrainingOptions options = candidate.training.options;
  options.parent = std::move(parent);
  const TrainingTargets targets = candidate.head->targets(candidate, matrix.truths(), rows, &data);
  data.targets = targets.table.data();
  data.target_width = targets.table.empty() ? 0 : candidate.output_count();
  data.variant_target_rows = targets.variant_rows;
  const Graph scaling = scaling_of(candidate, data, rows);
  FittedModel model;
  Graph network;
  if (candidate.model.solve) {
    network = solved(candidate, scaling, matrix, data, rows, hooks.cancel, model.work);
  } else {
    if (hooks.passes_rung) {
      hooks.passes_rung = [&, passes = hooks.passes_rung](const Graph& so_far) {
        return passes(with_last_nodes(targets, so_far));
      };
    }
    if (!candidate.constraint_terms.empty()) {
      const Value logits = ops::input("outputs", candidate.model.network.outputs[0]->type);
      options.constraints = constraints_for(candidate, matrix, data, fold,
                                            with_last_nodes(targets, {{logits}, {logits}}), targets.unit);
    }
    train_on_scenes(matrix.problem(), candidate, fold.held_out.empty(), options, hooks.cancel);
    const Trained trained = train(chain(scaling, candidate.model.network), data, rows, options, hooks);
    model = {.epochs = trained.epochs,
             .passes = trained.passes,
             .training_s = trained.seconds,
             .work = candidate.example_work * static_cast<double>(rows.size()) * trained.passes,
             .checkpoint = trained.checkpoint,
             .is_given_up = trained.is_given_up};
    network = trained.network;
    if (options.constraints) model.violations = options.constraints->finish();
  }
  if (!model.is_given_up)
    finish_model(model, candidate, network, targets, data, rows, options, candidate.training.fine_tuning,
                 hooks.cancel);
  return model;
}

FittedModel untrained_model(const Candidate& candidate) {
  const Graph network = pruned_to_minimum(candidate.model.network, candidate.model.pruning);
  const std::vector<int> rows{0, 1, 2, 3};
  const int width = network.inputs.at(0)->type.count();
  std::vector<float> noise(rows.size() * std::max(width, network.outputs[0]->type.count()));
  Random random(0);
  for (float& value : noise) value = static_cast<float>(random.uniform());
  const LabelledRows data{width, {noise.data()}};
  const TrainingTargets targets =
      candidate.head->targets(candidate, {std::vector(rows.size(), 0), noise}, rows, nullptr);
  FittedModel model;
  finish_model(model, candidate, frozen(chain(scaling_of(candidate, data, rows), network), data, rows),
               targets, data, rows, {}, FineTuning::never, {});
  return model;
}

Program whole_program(const Candidate& candidate, const FittedModel& fitted, const Postprocessing* after) {
  Graph model = is_on(candidate.point, kSmallCodeSetting) ? with_small_code(fitted.graph) : fitted.graph;
  if (candidate.window_nodes) model.outputs.push_back(outputs_for(fitted.twin, model.inputs)[0]);
  const Graph& features = candidate.features;
  // Training needs counts as floats, but fixed-point scaling gives the same int8 values without them.
  const auto reads_floats = [&](const Value& node) {
    return std::ranges::count(node->inputs, model.inputs[0]) > 0 && !is_op(node, ops::kQuantizeFixed);
  };
  const bool reads_counts =
      is_op(features.outputs[0], ops::kFromCounts) && std::ranges::none_of(schedule(model), reads_floats);
  Graph front = reads_counts ? Graph{features.inputs, {features.outputs[0]->inputs[0]}} : features;
  if (model.inputs.size() > 1) front.outputs.push_back(candidate.conditions.signals);
  Graph graph = chain(front, model);
  if (!candidate.streams) return {{{kRunEntry, without_pixel_floats(graph)}}};
  if (candidate.window_nodes) graph.outputs = {candidate.window_nodes(graph.outputs[0], graph.outputs[1])};
  if (after && after->graphs.signals) graph.outputs.push_back(after->graphs.signals);
  return streamed_program(candidate, ops::with_offsets(graph, candidate.input_offsets), after);
}

Program streamed_program(const Candidate& candidate, Graph run, const Postprocessing* after) {
  if (after && after->graphs.signals && run.outputs.size() == 1) {
    // The rules read the window with its offsets subtracted, as the features do.
    Value window = run.inputs.at(0);
    for (const Value& node : schedule(run)) window = is_op(node, ops::kFromDoubles) ? node : window;
    run.outputs.push_back(outputs_for({candidate.features.inputs, {after->graphs.signals}}, {window})[0]);
  }
  Program program = with_streaming(run, candidate.window.stride);
  if (!after) return program;
  std::vector<Value>& effects = std::ranges::find(program.entries, kPushEntry, &Entry::name)->graph.effects;
  effects.insert(effects.begin(), after->push_effects.begin(), after->push_effects.end());
  program.entries.push_back({kFollowEntry, after->graphs.follow});
  if (after->graphs.fix) program.entries.push_back({kFixEntry, *after->graphs.fix});
  return program;
}

}  // namespace motesmith
