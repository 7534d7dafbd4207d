#include "pipeline/fitting.h"

#include "compile/interpreter.h"
#include "compile/passes/int8_pass.h"
#include "compile/passes/layer_values.h"
#include "compile/streaming.h"
#include "pipeline/constrained_fit.h"
#include "rules/filter.h"
#include "train/freeze.h"
#include "train/scaling/scaling.h"
#include "train/scaling/target_coding.h"

namespace motesmith {
namespace {

// A solver holds all its rows at once. It gets augmented copies only while they fit in this.
constexpr size_t kMostLessonFloats = 12'000'000, kMostLessonVariants = 3;
constexpr int kMostFloatLayerInputs = 128;

// Odometry's filter, and not its network, decides how far an answer is believed.
bool extrapolates(const Candidate& candidate) { return candidate.kind == Kind::regress && !candidate.motion; }

// A constraint sees only the model's outputs, so they must be the whole answer.
bool may_have_trend(const Candidate& candidate) {
  return extrapolates(candidate) && candidate.demands.empty();
}

Graph scaling_of(const Candidate& candidate, const LabelledRows& data, std::span<const int> rows) {
  const Value& x = candidate.model.network.inputs.at(0);
  if (!candidate.needs_scaling) return {{x}, {x}};
  const OutOfRange beyond = extrapolates(candidate) ? OutOfRange::extrapolate : OutOfRange::clip;
  return {{x}, {fit_scaling(x, data, rows, candidate.kind == Kind::anomaly ? OutOfRange::keep : beyond)}};
}

// A 16-bit image would take twice its memory again as floats.
bool scales_in_integers(const Candidate& candidate) {
  const auto is_deep_image = [](const Value& input) { return input->type.element == Element::u16; };
  return candidate.arithmetic == Arithmetic::fixed ||
         std::ranges::any_of(candidate.features.inputs, is_deep_image);
}

Graph with_fixed_scaling(const Graph& head) {
  return rewrite(head, [](const Value& node, std::vector<Value> inputs) {
    if (is_op(node, ops::kCompand)) return ops::compand_fixed(with_inputs(node, std::move(inputs)));
    if (!is_op(node, ops::kQuantize)) return with_inputs(node, std::move(inputs));
    Value source = inputs[0];
    while (source->op->traits.is_view) source = source->inputs[0];
    if (!is_op(source, ops::kStandardize)) return with_inputs(node, std::move(inputs));
    return ops::reshape(named(ops::quantize_fixed(source, node->type.quantization), source->name),
                        node->type.shape);
  });
}

// What the loss wants of each window, and the steps that turn the model's outputs into the program's.
class Targets {
 public:
  // Without `data`, it is for an untrained head.
  Targets(const Candidate& candidate, const Truths& truths, std::span<const int> rows,
          const LabelledRows* data)
      : kind_(candidate.kind), width_(candidate.model.network.outputs[0]->type.count()) {
    if (kind_ == Kind::classify) {
      table_ = class_targets(truths.labels, rows, width_, candidate.regimen.label_smoothing,
                             candidate.regimen.class_weights);
    }
    if (kind_ == Kind::multilabel) table_ = truths.values;
    if (kind_ != Kind::regress) return;
    const Value& x = candidate.model.network.inputs.at(0);
    coding_ = may_have_trend(candidate) && data
                  ? TargetCoding::fit(x, *data, truths.values, width_, rows)
                  : TargetCoding(truths.values, width_, rows, candidate.target_weights);
    if (may_have_trend(candidate) && !data) coding_->assume_trend(x);
    table_ = coding_->coded();
  }

  void lend_to(LabelledRows& data) const {
    data.targets = table_.data();
    data.target_width = table_.empty() ? 0 : width_;
  }

  // The usual size of a change in the outputs.
  double unit() const { return coding_ ? coding_->unit() : 1; }

  // Expanding a companded output magnifies its steps, so 256 levels are too few.
  Graph with_needed_precision(Graph network) const {
    Value& output = network.outputs[0];
    if (coding_ && coding_->is_companded() && is_op(output, ops::kDense) &&
        output->in(0).count() <= kMostFloatLayerInputs)
      output = with_attribute(output, kKeepsFloat, 1);
    return network;
  }

  Graph finished(Graph network) const {
    Value& output = network.outputs[0];
    if (kind_ == Kind::classify) output = named(ops::softmax(output), "probabilities");
    if (kind_ == Kind::multilabel) output = named(ops::logistic(output), "probabilities");
    if (coding_) output = coding_->decoded(network.inputs[0], output);
    return network;
  }

 private:
  Kind kind_;
  int width_;
  std::vector<float> table_;
  std::optional<TargetCoding> coding_;
};

Graph solved(const Candidate& candidate, const Graph& scaling, const LabelledRows& data,
             std::span<const int> rows, const std::stop_token& cancel, double& work) {
  const std::vector<int> sample = even_sample(rows, kMostLessonFloats / data.width);
  const size_t variants =
      std::min({data.variants.size(), kMostLessonVariants, kMostLessonFloats / data.width / sample.size()});
  std::vector<float> inputs, targets;
  for (size_t variant = 0; variant < variants; ++variant) {
    std::ranges::copy(run_rows(scaling, data, sample, variant), std::back_inserter(inputs));
    for (const int row : sample)
      targets.insert(targets.end(), data.target(row), data.target(row) + data.target_width);
  }
  work += candidate.model.solving_work(static_cast<int>(variants * sample.size()));
  return {scaling.inputs, {candidate.model.solve(scaling.outputs[0], {inputs, targets, cancel})}};
}

bool is_all_float(const Graph& graph) {
  return std::ranges::all_of(schedule(graph),
                             [](const Value& node) { return node->type.element == Element::f32; });
}

void ship(Head& head, const Candidate& candidate, const Graph& network, const Targets& targets,
          const LabelledRows& data, std::span<const int> rows, TrainingOptions options, FineTuning tuning,
          const std::stop_token& cancel) {
  head.graph = targets.finished(head.twin = network);
  // Trees are integer from the start.
  if (candidate.regimen.is_int8 && is_all_float(network)) {
    options.epochs = head.epochs;
    if (extrapolates(candidate)) options.headroom = kHeadroom;
    const Quantized whole =
        quantized(targets.with_needed_precision(network), data, rows, options, tuning, cancel);
    head.twin = whole.source;
    head.work += candidate.example_work * static_cast<double>(rows.size()) * whole.tuning_epochs;
    head.unquantized = std::exchange(head.graph, targets.finished(whole.network));
  }
  if (candidate.kind == Kind::regress) head.twin = targets.finished(head.twin);
  if (scales_in_integers(candidate)) head.graph = with_fixed_scaling(head.graph);
  head.graph = candidate.decision.decoded(head.graph, candidate.conditions.signals);
  if (candidate.decision.diagram) head.unquantized.reset();
}

}  // namespace

Head fit_head(const Candidate& candidate, const Material& material, const Fold& fold,
              TrainingHooks supervision) {
  LabelledRows data = material.data();
  const std::vector<int>& rows = fold.training;
  TrainingOptions options = candidate.regimen.options;
  const Targets targets(candidate, material.truths(), rows, &data);
  targets.lend_to(data);
  const Graph scaling = scaling_of(candidate, data, rows);
  Head head;
  Graph network;
  if (candidate.model.solve) {
    network = solved(candidate, scaling, data, rows, supervision.cancel, head.work);
  } else {
    if (supervision.passes_rung) {
      supervision.passes_rung = [&, passes = supervision.passes_rung](const Graph& so_far) {
        return passes(targets.finished(so_far));
      };
    }
    if (!candidate.demands.empty()) {
      const Value logits = ops::input("outputs", candidate.model.network.outputs[0]->type);
      options.constraints = constraints_for(candidate, material, data, fold,
                                            targets.finished({{logits}, {logits}}), targets.unit());
    }
    const Trained trained = train(chain(scaling, candidate.model.network), data, rows, options, supervision);
    head = {.epochs = trained.epochs,
            .work = candidate.example_work * static_cast<double>(rows.size()) * trained.epochs,
            .is_given_up = trained.is_given_up};
    network = trained.network;
    if (options.constraints) head.violations = options.constraints->finish();
  }
  if (!head.is_given_up)
    ship(head, candidate, network, targets, data, rows, options, candidate.regimen.fine_tuning,
         supervision.cancel);
  return head;
}

Head untrained_head(const Candidate& candidate) {
  const Graph network = pruned_to_minimum(candidate.model.network, candidate.model.pruning);
  const std::vector<int> rows{0, 1, 2, 3};
  const int width = network.inputs.at(0)->type.count();
  std::vector<float> noise(rows.size() * std::max(width, network.outputs[0]->type.count()));
  Random random(0);
  for (float& value : noise) value = static_cast<float>(random.uniform());
  const LabelledRows data{width, {noise.data()}};
  const Targets targets(candidate, {std::vector(rows.size(), 0), noise}, rows, nullptr);
  Head head;
  ship(head, candidate, frozen(chain(scaling_of(candidate, data, rows), network), data, rows), targets, data,
       rows, {}, FineTuning::never, {});
  return head;
}

Program whole_program(const Candidate& candidate, const Head& fitted, const rules::RuleGraphs* reasoning) {
  Graph head = fitted.graph;
  if (candidate.motion) head.outputs.push_back(outputs_for(fitted.twin, head.inputs)[0]);
  const Graph& features = candidate.features;
  // Training needs raw counts as floats, but fixed-point scaling gives the same levels without them.
  const auto reads_floats = [&](const Value& node) {
    const auto is_input = [&](const Value& input) { return input == head.inputs[0]; };
    return std::ranges::any_of(node->inputs, is_input) && !is_op(node, ops::kQuantizeFixed);
  };
  const bool reads_counts =
      is_op(features.outputs[0], ops::kFromCounts) && std::ranges::none_of(schedule(head), reads_floats);
  Graph front = reads_counts ? Graph{features.inputs, features.inputs} : features;
  if (head.inputs.size() > 1) front.outputs.push_back(candidate.conditions.signals);
  Graph graph = chain(front, head);
  if (features.inputs[0]->type.shape.size() == 3) return {{{kRunEntry, without_pixel_floats(graph)}}};
  if (candidate.motion) graph.outputs = {candidate.motion(graph.outputs[0], graph.outputs[1])};
  if (reasoning && reasoning->signals) graph.outputs.push_back(reasoning->signals);
  Program program =
      with_streaming(ops::with_offsets(graph, candidate.input_offsets), candidate.window.stride);
  if (reasoning) program.entries.push_back({kFollowEntry, reasoning->follow});
  if (reasoning && reasoning->fix) program.entries.push_back({kFixEntry, *reasoning->fix});
  if (candidate.motion) {
    std::vector<Value>& effects = std::ranges::find(program.entries, kPushEntry, &Entry::name)->graph.effects;
    effects.insert(effects.begin(), rules::count_rows(rules::literal(1).value));
  }
  return program;
}

}  // namespace motesmith
