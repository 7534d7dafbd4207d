#include "compile/emit/export_readme.h"

#include <fmt/format.h>

#include "base/text.h"

namespace motesmith {
namespace {

using namespace fmt::literals;

constexpr const char* kReadme = R"(# {name}

A trained model as C99, with no heap and no mutable globals. `{name}.h` is its reference.

{origin}
## Costs

{costs}
## Input

{input}
## Result

{result}
## Use

{instructions}
```c
#include "{name}.h"

{use}```

Call `{name}_self_test(workspace)` once in your own build: 0 means that it gives the host's outputs, bit for bit.
Models that never run at the same time may share one workspace, as large as the largest needs.
)";

constexpr const char* kStreamingUse = R"(static uint64_t workspace[{NAME}_WORKSPACE_BYTES / 8];
static {name}_state_t state;
void act_on(const {name}_output_t result[{result_count}]); /* yours */

void on_start(void) {{ {name}_reset(&state); }} /* and after dropped samples */

void on_sample(const {name}_input_t sample[{input_count}]) {{
  const {name}_output_t *result = {name}_push(&state, workspace, sample);
  if (result) act_on(result);
}}
)";

constexpr const char* kBlockUse = R"(static uint64_t workspace[{NAME}_WORKSPACE_BYTES / 8];
static {name}_state_t state;
void act_on(const {name}_output_t result[{result_count}]); /* yours */

void on_start(void) {{ {name}_reset(&state); }} /* and after dropped samples */

void on_samples(const {name}_input_t *samples, int32_t count) {{
  for (int32_t at = 0; at < count;) {{
    const {name}_output_t *result;
    at += {name}_push_block(&state, workspace, samples + at * {input_count}, count - at, &result);
    if (result) act_on(result);
  }}
}}
)";

constexpr const char* kWholeUse = R"(static uint64_t workspace[{NAME}_WORKSPACE_BYTES / 8];
void act_on(const {name}_output_t result[{result_count}]); /* yours */

void on_values(const {name}_input_t values[{input_count}]) {{
  {name}_input_t *input = {name}_input(workspace);
  for (long i = 0; i < {input_count}; ++i) input[i] = values[i];
  act_on({name}_run(workspace));
}}
)";

// Users' text goes only into indented blocks, where Markdown gives no character a meaning.
std::string verbatim(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += "    " + printable(line) + "\n";
  return text;
}

std::string tensor_line(const TensorType& type) {
  const Quantization& quantization = type.quantization;
  return fmt::format("{} {}{}", type.shape.empty() ? "1" : fmt::to_string(fmt::join(type.shape, " x ")),
                     c_type_of(type.element),
                     quantization.scales.empty()
                         ? ""
                         : fmt::format(", with a scale of {} and a zero point of {}", quantization.scale(),
                                       quantization.zero_point));
}

std::string tensor_block(const TensorType& whole, const std::vector<TensorType>& parts) {
  std::vector<std::string> lines{tensor_line(whole)};
  if (parts.size() < 2) return "One tensor, last axis fastest:\n\n" + verbatim(lines);
  lines.resize(parts.size());
  std::ranges::transform(parts, lines.begin(), tensor_line);
  return "These tensors, one after another, each with its last axis fastest:\n\n" + verbatim(lines);
}

std::string channel_block(const ExportOptions& options) {
  std::vector<std::string> lines(options.channels.size());
  bool lacks_unit = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string unit = i < options.units.size() ? options.units[i] : "";
    lacks_unit = lacks_unit || unit.empty();
    lines[i] = fmt::format("{:<3}{}{}", i, options.channels[i], unit.empty() ? "" : ", in " + unit);
    if (i < options.count_scales.size())
      lines[i] += fmt::format("; one count is {}", options.count_scales[i]);
    if (i < options.input_ranges.size())
      lines[i] += fmt::format("; valid from {:.12g} to {:.12g}", options.input_ranges[i].first,
                              options.input_ranges[i].second);
  }
  const std::string ranges = options.input_ranges.empty()
                                 ? ""
                                 : fmt::format(
                                       "\nOutside these ranges a result may be wrong. `{}_in_range` tells "
                                       "whether samples are within them.\n",
                                       options.name);
  return verbatim(lines) + ranges +
         (lacks_unit ? "\nWhere no unit is given, use that of the training recordings.\n" : "");
}

std::string input_section(const Executable& executable, const ExportOptions& options) {
  const TensorType& window = executable.routine(kRunEntry).input_types.at(0);
  if (!executable.has(kPushEntry)) {
    return tensor_block(window, options.input_parts) +
           (options.channels.empty() ? "" : "\nIts channels:\n\n" + verbatim(options.channels));
  }
  const std::string rate = options.rate_hz > 0 ? fmt::format("at {:g} Hz", options.rate_hz)
                                               : "at a rate that the data did not state";
  if (!options.frame_notes.empty()) {
    return fmt::format("Frames come {}. {}\n\n{}", rate, join(options.frame_notes, " "),
                       verbatim({tensor_line(executable.routine(kPushEntry).input_types.at(0))}));
  }
  if (window.rows() == 1 && options.stride == 1 && options.rate_hz == 0) {
    return fmt::format("Each example gets a result. It is one `{}` for each column, in this order:\n\n{}",
                       c_type_of(window.element), channel_block(options));
  }
  return fmt::format(
      "Samples come {}. A window has {} of them, and a result is due every {}.\n"
      "A sample is one `{}` for each channel, in this order:\n\n{}",
      rate, window.rows(), options.stride, c_type_of(window.element), channel_block(options));
}

std::string result_section(const Executable& executable, const ExportOptions& options) {
  std::vector<std::string> lines(options.labels.size());
  for (size_t i = 0; i < lines.size(); ++i) lines[i] = fmt::format("{:<3}{}", i, options.labels[i]);
  std::string outputs =
      lines.empty() ? tensor_block(executable.routine(kRunEntry).output_types.at(0), options.output_parts)
                    : options.labels_note + "\n\n" + verbatim(lines);
  if (!executable.has(kFollowEntry)) return outputs;
  std::vector<std::string> macros(options.result_macros.size());
  std::ranges::transform(options.result_macros, macros.begin(), [&](const auto& macro) {
    return fmt::format("{:<3}{}", macro.second, upper_case(options.name + "_" + macro.first));
  });
  return (lines.empty() ? "" : outputs + "\n") + join(options.result_notes, " ") + "\n" +
         (macros.empty() ? "" : "\n" + verbatim(macros)) +
         (executable.has(kFixEntry)
              ? fmt::format("\nPass each fix to `{}_fix`, as the header describes.\n", options.name)
              : "");
}

}  // namespace

std::string input_count_macro(const Executable& executable, const ExportOptions& options) {
  return upper_case(options.name) + (!executable.has(kPushEntry)   ? "_INPUT_COUNT"
                                     : options.frame_notes.empty() ? "_CHANNEL_COUNT"
                                                                   : "_FRAME_COUNT");
}

std::string result_count_macro(const Executable& executable, const ExportOptions& options) {
  return upper_case(options.name) + (executable.has(kFollowEntry) ? "_RESULT_COUNT" : "_OUTPUT_COUNT");
}

std::string export_readme(const Executable& executable, const ExportOptions& options,
                          const std::string& instructions) {
  const bool streams = executable.has(kPushEntry) && options.block > 0;
  const char* streaming_use = options.block > 1 ? kBlockUse : kStreamingUse;
  const std::string prefix = upper_case(options.name);
  const std::string use = fmt::format(
      fmt::runtime(streams ? streaming_use : kWholeUse), "name"_a = options.name, "NAME"_a = prefix,
      "input_count"_a = streams ? input_count_macro(executable, options) : prefix + "_INPUT_COUNT",
      "result_count"_a = result_count_macro(executable, options));
  // Where there are costs, the later notes only repeat them and list the rules.
  std::vector<std::string> origin = options.notes;
  if (!options.cost_lines.empty()) origin.resize(1);
  origin.insert(origin.end(), options.score_lines.begin(), options.score_lines.end());
  const std::string costs =
      options.cost_lines.empty()
          ? fmt::format("These files need {} bytes of workspace. Their other costs are not known.\n",
                        executable.workspace_bytes)
          : verbatim(options.cost_lines);
  return fmt::format(fmt::runtime(kReadme), "name"_a = options.name, "origin"_a = verbatim(origin),
                     "costs"_a = costs, "input"_a = input_section(executable, options),
                     "result"_a = result_section(executable, options), "instructions"_a = instructions,
                     "use"_a = use);
}

}  // namespace motesmith
