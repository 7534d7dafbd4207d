#include "compile/emit/c_routines.h"

#include <fmt/format.h>

#include "base/text.h"
#include "compile/emit/c_text.h"
#include "compile/emit/export_templates.h"
#include "compile/emit/runtime_files.h"
#include "compile/memory/lifetimes.h"
#include "ops/estimation/calibration.h"

namespace motesmith {
namespace {

constexpr size_t kLeastBlankBytes = 256;

std::string counter(int loop) { return fmt::format("i{}", loop); }

std::string state_array(const std::string& variable) {
  return "state->" + variable + (variable == ops::kCalibrationVariable ? ".values" : "");
}

// Prints the offset in units of `unit` bytes, as in "128 + 24 * i0". A zero offset gives an empty string.
std::string offset_text(const Place& place, int base, int unit) {
  std::string text = base + place.offset == 0 ? "" : std::to_string((base + place.offset) / unit);
  for (const auto& [loop, bytes] : place.walks) {
    const char* sign = bytes < 0 ? " - " : text.empty() ? "" : " + ";
    text += fmt::format("{}{} * {}", sign, std::abs(bytes) / unit, counter(loop));
  }
  return text;
}

// A field such as "rows.in" goes in braces of its own, since C++ has no nested designators.
std::string struct_contents(const Buffer& buffer) {
  const auto values = from_bytes<int32_t>(buffer.contents);
  const auto outer = [&](size_t i) {
    return i < values.size() ? buffer.fields[i].substr(0, buffer.fields[i].find('.') + 1) : "";
  };
  std::vector<std::string> members;
  for (size_t i = 0; i < values.size(); ++i) {
    const std::string prefix = outer(i);
    std::string& member =
        members.emplace_back(fmt::format(".{} = {}", buffer.fields[i].substr(prefix.size()), values[i]));
    if (prefix.empty()) continue;
    if (i == 0 || outer(i - 1) != prefix)
      member.insert(0, fmt::format(".{} = {{", prefix.substr(0, prefix.size() - 1)));
    if (outer(i + 1) != prefix) member += "}";
  }
  return c_text::wrapped(members);
}

}  // namespace

std::string RoutinePrinter::statements(const Routine& routine) {
  std::string text, layer;
  int depth = 0;
  for (size_t at = 0; at < routine.steps.size(); ++at) {
    const Step& step = routine.steps[at];
    if (std::holds_alternative<LoopEnd>(step.action)) {
      text += std::string(2 * depth--, ' ') + "}\n";
      continue;
    }
    const std::string indent(2 * depth + 2, ' ');
    if (step.layer != layer) {
      size_t last = at;
      for (size_t next = at + 1; next < routine.steps.size() && routine.steps[next].layer == step.layer;
           ++next) {
        if (!only_copies(routine.steps[next])) last = next;
      }
      layer = step.layer;
      text += fmt::format("{}/* {}: {} */\n", indent, layer, routine.steps[last].result);
    }
    if (const auto* call = std::get_if<Call>(&step.action)) {
      text += call_text(routine, *call, indent);
    } else {
      text += fmt::format("{0}for (int32_t {1} = 0; {1} < {2}; ++{1}) {{\n", indent, counter(depth++),
                          std::get<LoopStart>(step.action).count);
    }
  }
  return text;
}

std::string RoutinePrinter::function(const Routine& routine) {
  const bool has_state = routine.name != kRunEntry;
  std::string parameters = (has_state ? model_name_ + "_state_t *state, " : "") + "void *workspace", argument;
  for (const Place& input : routine.inputs) {
    const Buffer& buffer = routine.buffers[input.buffer];
    if (buffer.memory != Memory::argument) continue;
    argument = buffer.name;
    parameters += fmt::format(", const {} *{}", c_type_of(buffer.type.element), argument);
  }
  return fill_template("routine.c", model_name_,
                       {{"entry", routine.name},
                        {"parameters", parameters},
                        {"has_state", has_state},
                        {"argument", argument},
                        {"steps", statements(routine)}});
}

std::string RoutinePrinter::address(const Routine& routine, const Place& place, const char* c_type) {
  const Buffer& buffer = routine.buffers[place.buffer];
  if (buffer.memory == Memory::workspace) {
    const std::string offset = offset_text(place, buffer.offset, 1);
    return fmt::format("AT({}, {})", c_type ? c_type : c_type_of(buffer.type.element),
                       offset.empty() ? "0" : offset);
  }
  if (!buffer.struct_type.empty()) return "&" + constant_name(buffer);
  const std::string array = buffer.memory == Memory::constant ? constant_name(buffer)
                            : buffer.memory == Memory::state  ? state_array(buffer.name)
                                                              : buffer.name;
  const std::string offset = offset_text(place, 0, bytes_of(buffer.type.element));
  return offset.empty() ? array : fmt::format("{} + ({})", array, offset);
}

std::string RoutinePrinter::call_text(const Routine& routine, const Call& call, const std::string& indent) {
  if (call.own_source.empty()) {
    kernels_.insert(call.kernel);
  } else {
    own_functions_[call.own_source].insert(call.kernel.substr(std::string_view(kOwnPrefix).size()));
  }
  std::vector<std::string> arguments;
  for (const Argument& argument : call.arguments) {
    if (const auto* pointer = std::get_if<Pointer>(&argument)) {
      arguments.push_back(address(routine, pointer->place, pointer->c_type));
    } else if (const auto* integer = std::get_if<int32_t>(&argument)) {
      arguments.push_back(std::to_string(*integer));
    } else {
      arguments.push_back(c_text::float_literal(std::get<float>(argument)));
    }
  }
  arguments.front().insert(0, renamed(call.kernel, model_name_) + "(");
  return c_text::wrapped(arguments, indent + "    ").substr(4) + ");\n";
}

const std::string& RoutinePrinter::constant_name(const Buffer& buffer) {
  const bool is_struct = !buffer.struct_type.empty();
  const std::string type =
      is_struct ? renamed(buffer.struct_type, model_name_) : c_type_of(buffer.type.element);
  const auto [entry, is_new] =
      names_.emplace(std::pair(type, buffer.contents), fmt::format("{}_k_{}", model_name_, buffer.name));
  std::string& name = entry->second;
  if (!is_new) return name;
  const std::string stem = name;
  for (int uses = 2; !used_names_.insert(name).second; ++uses) name = fmt::format("{}_{}", stem, uses);
  const bool is_blank = blanks_ && !is_struct && buffer.contents.size() >= kLeastBlankBytes;
  if (is_blank) blanks_->emplace(name, buffer.contents);
  // Each blank starts with another number, or the compiler could merge two of them.
  const std::string contents = is_struct ? struct_contents(buffer)
                               : is_blank
                                   ? fmt::format("{}, {}", blanks_->size() % 128, blanks_->size() / 128 % 128)
                                   : c_text::array_contents(buffer.type.element, buffer.contents);
  if (is_struct) {
    constants_ += fmt::format("static const {} {} = {{\n{}}};\n\n", type, name, contents);
  } else {
    constants_ += fmt::format("{}_WEIGHTS_SECTION static const {} {}[{}]{} = {{\n{}}};\n\n",
                              upper_case(model_name_), type, name, fmt::join(buffer.type.shape, " * "),
                              buffer.type.element == Element::i16 ? " ALIGNED" : "", contents);
  }
  return name;
}

}  // namespace motesmith
