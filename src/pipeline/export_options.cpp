#include "pipeline/export_options.h"

#include "compile/executable.h"
#include "graph/op.h"

namespace motesmith {
namespace {

ExportOptions tracking_options(const Setup& setup) {
  ExportOptions options{.rate_hz = setup.rate_hz};
  options.frame_notes = setup.channels.empty()
          ? std::vector<std::string>{"A frame is its detections, highest score first, each as left, top, width, height and score.", "Fill the other rows with zeros."}
          : std::vector<std::string>{"A frame is an image's bytes, row by row from the top left, with its channels interleaved.",
                                     "Only push takes it. The input of run also has the frame before and a heatmap of the tracks."};
  options.result_notes = {
      "A result has a row for each track: id, left, top, width, height and score, in the frame's pixels.",
      "They end at the first row whose id is 0."};
  return options;
}

void add_filter(const FilterNote& filter, ExportOptions& options) {
  options.labels_note =
      "The outputs are these, in m/s and rad/s: what the filter is told of the last stride.";
  options.result_notes = {
      "A result is the filter's state, with each value at the place that its macro gives; then its "
      "covariance,",
      "row by row; and last the number of fixes in a row that it has refused as outliers."};
  const auto states = static_cast<int>(filter.states.size());
  options.result_macros = {
      {"STATE_COUNT", states}, {"COVARIANCE", states}, {"REFUSED_FIXES", states * (states + 1)}};
  for (int i = 0; i < states; ++i) options.result_macros.emplace_back("STATE_AT_" + filter.states[i], i);
  options.fix_values = filter.measured;
}

}  // namespace

std::vector<RuleOutput> rule_outputs(const Program& program) {
  std::vector<RuleOutput> outputs;
  if (!program.has(kFollowEntry)) return outputs;
  for (const Value& part : program.entry(kFollowEntry).graph.outputs.at(0)->inputs) {
    if (is_op(part, ops::kQuoted))
      outputs.push_back({part->text("text"), part->integer("is_truth") != 0, part});
  }
  return outputs;
}

ExportOptions export_options(const Setup& setup, const Program& program, int stride) {
  if (setup.kind == Kind::track) return tracking_options(setup);
  ExportOptions options{.channels = setup.channels,
                        .labels = setup.labels,
                        .rate_hz = setup.rate_hz,
                        .stride = stride,
                        .count_scales = setup.count_scales};
  options.units = setup.units;
  for (const auto& [low, high] : setup.input_ranges) options.input_ranges.emplace_back(low, high);

  if (setup.kind == Kind::regress)
    options.labels_note = "The outputs are these, in the units of the training data.";
  options.output_offsets = setup.output_offsets;
  if (!setup.output_offsets.empty())
    options.labels_note =
        "The outputs are these, less the OUTPUT_LEVELS, which a float is too coarse to hold too.";
  if (setup.kind == Kind::multilabel)
    options.labels_note = "Each output is the probability of one of these, which is true above 0.5.";
  if (setup.decodes)
    options.labels_note =
        "Each output is 1 if that label is true, and otherwise 0: the most probable answer that keeps the "
        "rules.";
  if (setup.kind == Kind::anomaly) {
    options.labels = {"anomaly_score"};
    options.labels_note =
        "The output grows as a window is less like the normal ones. Above 1, it is an anomaly.";
  }
  if (setup.answers_unknown) {
    options.labels_note =
        "The largest output is the answer. Each is a probability, but the last, which passes them where the "
        "input seems unknown.";
  }
  if (setup.filter) {
    add_filter(*setup.filter, options);
    return options;
  }
  options.result_notes = {
      "A result of push has the outputs, and then each rule's value at the place that its macro gives.",
      "True is 1 and false is 0."};
  auto place = static_cast<int>(options.labels.size());
  for (const RuleOutput& output : rule_outputs(program))
    options.result_macros.emplace_back("RULE_" + output.name, place++);
  return options;
}

}  // namespace motesmith
