#include "compile/emit/c_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>

#include "base/hash.h"
#include "base/text.h"
#include "compile/emit/c_adjustments.h"
#include "compile/emit/c_text.h"
#include "compile/emit/export_templates.h"
#include "graph/print.h"
#include "ops/estimation/calibration.h"

namespace motesmith {
namespace {

std::vector<std::string> comment_lines(const std::vector<std::string>& lines) {
  std::vector<std::string> safe(lines.size());
  std::ranges::transform(lines, safe.begin(), c_text::comment_text);
  return safe;
}

std::string block_comment(const std::vector<std::string>& lines) {
  std::string text = "/*\n";
  for (const std::string& line : comment_lines(lines)) text += " * " + line + "\n";
  return text + " */\n";
}

std::string tensor_macros(const std::string& prefix, const TensorType& type) {
  std::string text =
      fmt::format("#define {}_COUNT {}{}\n", prefix, type.count(),
                  type.shape.size() > 1 ? fmt::format(" /* {} */", fmt::join(type.shape, " x ")) : "");
  if (type.quantization.scales.empty()) return text;
  return text + fmt::format(
                    "/* A quantised value q stands for SCALE * (q - ZERO_POINT). */\n"
                    "#define {0}_SCALE {1}\n#define {0}_ZERO_POINT ({2})\n",
                    prefix, c_text::float_literal(type.quantization.scale()), type.quantization.zero_point);
}

std::string port(const std::string& name, const TensorType& type, const std::vector<TensorType>& parts) {
  const std::string prefix = upper_case(name);
  std::string text =
      fmt::format("typedef {} {}_t;\n", c_type_of(type.element), name) + tensor_macros(prefix, type);
  for (int i = 0, offset = 0; parts.size() > 1 && i < std::ssize(parts); offset += parts[i++].count()) {
    const std::string part = prefix + std::to_string(i);
    text += fmt::format("#define {}_OFFSET {}\n", part, offset) + tensor_macros(part, parts[i]);
  }
  return text;
}

// Writes a reading of this channel in the type that the firmware passes, which may be raw counts.
std::string reading_literal(double reading, size_t channel, Element element, const ExportOptions& options) {
  if (element == Element::f32)
    return c_text::float_literal(static_cast<float>(std::clamp<double>(reading, -FLT_MAX, FLT_MAX)));
  if (element == Element::i16)
    return fmt::format("{:.0f}", std::clamp(reading / options.count_scales.at(channel), -32768.0, 32767.0));
  return c_text::double_literal(reading);
}

std::string sample_header(const Executable& executable, const ExportOptions& options) {
  if (!options.frame_notes.empty()) {
    const TensorType& frame = executable.routine(kPushEntry).input_types.at(0);
    return block_comment(options.frame_notes) + tensor_macros(upper_case(options.name) + "_FRAME", frame);
  }
  const TensorType& input = executable.routine(kRunEntry).input_types.at(0);
  std::vector<std::string> low, high;
  for (size_t channel = 0; channel < options.input_ranges.size(); ++channel) {
    low.push_back(reading_literal(options.input_ranges[channel].first, channel, input.element, options));
    high.push_back(reading_literal(options.input_ranges[channel].second, channel, input.element, options));
  }
  return fill_template(
      "sample.h", options.name,
      {{"channels", comment_lines(options.channels)},
       {"has_channels", !options.channels.empty()},
       {"takes_counts", input.element == Element::i16},
       {"channel_count", input.row().count()},
       {"window", input.shape[0]},
       {"stride",
        executable.cadence ? executable.cadence->hop * executable.cadence->hops_in_stride : options.stride},
       {"holds", executable.slides()},
       {"has_ranges", !low.empty()},
       {"low", low},
       {"high", high}});
}

std::string result_header(const Executable& executable, const ExportOptions& options) {
  if (!executable.has(kFollowEntry)) return "";
  const std::string prefix = upper_case(options.name);
  std::string text = (options.result_notes.empty() ? "" : block_comment(options.result_notes)) +
                     tensor_macros(prefix + "_RESULT", executable.routine(kFollowEntry).output_types.at(0));
  for (const auto& [name, index] : options.result_macros)
    text += fmt::format("#define {}_{} {}\n", prefix, upper_case(name), index);
  return text;
}

std::string fix_header(const Program& program, const Executable& executable, const ExportOptions& options) {
  if (!executable.has(kFixEntry)) return "";
  std::vector<std::string> places(options.fix_values.size());
  for (size_t i = 0; i < places.size(); ++i)
    places[i] = fmt::format("{} {}", upper_case(options.fix_values[i]), i);
  return fill_template(
      "fix.h", options.name,
      {{"count", executable.routine(kFixEntry).input_types.at(0).count() - (takes_accuracy(program) ? 1 : 0)},
       {"places", places},
       {"has_accuracy", takes_accuracy(program)}});
}

std::string streaming_header(const Program& program, const Executable& executable,
                             const ExportOptions& options) {
  if (!executable.has(kPushEntry)) return "";
  std::string state;
  for (const auto& [name, type] : executable.variables()) {
    state += name == ops::kCalibrationVariable
                 ? fmt::format("  {}_calibration_t {};\n", options.name, name)
                 : fmt::format("  {} {}[{}];\n", c_type_of(type.element), name, fmt::join(type.shape, " * "));
  }
  return fill_template("stream.h", options.name,
                       {{"sample", sample_header(executable, options)},
                        {"rate_hz", options.rate_hz > 0 ? c_text::float_literal(options.rate_hz) : ""},
                        {"result", result_header(executable, options)},
                        {"calibration_type", calibration_type(executable, options.name)},
                        {"state", state},
                        {"takes_frames", !options.frame_notes.empty()},
                        {"fix", fix_header(program, executable, options)},
                        {"adjustments", adjustment_declarations(program, executable, options.name)}});
}

}  // namespace

std::string c_header(const Program& program, const Executable& executable, const ExportOptions& options) {
  const Routine& run = executable.routine(kRunEntry);
  std::vector<std::string> offsets(options.output_offsets.size());
  std::ranges::transform(options.output_offsets, offsets.begin(), c_text::double_literal);
  return fill_template(
      "model.h", options.name,
      {{"notes", comment_lines(options.notes)},
       {"hash", hash_digits(hash_text(to_string(program)))},
       {"workspace", executable.workspace_bytes},
       {"window_apart", executable.has_window_apart()},
       {"input", port(options.name + "_input", run.input_types.at(0), options.input_parts)},
       {"output", port(options.name + "_output", run.output_types.at(0), options.output_parts)},
       {"has_labels", !options.labels.empty()},
       {"labels_note", options.labels_note},
       {"output_offsets", offsets.empty() ? "" : "{" + join(offsets) + "}"},
       {"streaming", streaming_header(program, executable, options)}});
}

}  // namespace motesmith
