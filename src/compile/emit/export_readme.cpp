#include "compile/emit/export_readme.h"

#include <fmt/format.h>

#include "base/text.h"
#include "compile/emit/export_templates.h"

namespace motesmith {
namespace {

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
  if (options.channels.empty()) {
    return tensor_block(window, options.input_parts) + fmt::format(
                                                           "\nA sample is one of its {} steps in time, with "
                                                           "{} values. A result is due every {} of them.\n",
                                                           window.shape[0], window.row().count(),
                                                           options.stride);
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
  if (!executable.has(kFollowEntry) || options.result_notes.empty()) return outputs;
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

std::string usage_example(const Executable& executable, const ExportOptions& options) {
  TemplateValues values{{"input_count", input_count_macro(executable, options)},
                        {"result_count", result_count_macro(executable, options)}};
  if (executable.has(kPushEntry) && options.block > 0)
    return fill_template(options.block > 1 ? "readme/use_push_block.c" : "readme/use_push.c", options.name,
                         values);
  values["input_count"] = upper_case(options.name) + "_INPUT_COUNT";
  return fill_template("readme/use_run.c", options.name, values);
}

}  // namespace

std::string input_count_macro(const Executable& executable, const ExportOptions& options) {
  const std::string prefix = upper_case(options.name);
  if (!executable.has(kPushEntry)) return prefix + "_INPUT_COUNT";
  return prefix + (options.frame_notes.empty() ? "_CHANNEL_COUNT" : "_FRAME_COUNT");
}

std::string result_count_macro(const Executable& executable, const ExportOptions& options) {
  return upper_case(options.name) + (executable.has(kFollowEntry) ? "_RESULT_COUNT" : "_OUTPUT_COUNT");
}

std::string export_readme(const Executable& executable, const ExportOptions& options,
                          const std::string& instructions) {
  // If there are cost lines, the notes after the first only repeat them and list the rules, so they are
  // dropped.
  std::vector<std::string> origin = options.notes;
  if (!options.cost_lines.empty()) origin.resize(1);
  origin.insert(origin.end(), options.score_lines.begin(), options.score_lines.end());
  return fill_template("readme/README.md", options.name,
                       {{"origin", verbatim(origin)},
                        {"costs", verbatim(options.cost_lines)},
                        {"workspace", executable.workspace_bytes},
                        {"window_apart", executable.has_window_apart()},
                        {"input", input_section(executable, options)},
                        {"result", result_section(executable, options)},
                        {"instructions", instructions},
                        {"use", usage_example(executable, options)}});
}

}  // namespace motesmith
