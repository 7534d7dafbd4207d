#include "compile/emit/c_adjustments.h"

#include <fmt/core.h>

#include "base/text.h"
#include "compile/emit/c_text.h"
#include "compile/emit/export_templates.h"
#include "compile/params.h"
#include "ops/estimation/calibration.h"

extern "C" {
#include "runtime/calibration/ms_calibration.h"
}

namespace motesmith {
namespace {

// Counts the results after a sample whose windows may still contain it.
int overlapping_results(const Program& program) {
  const int window = program.entry(kRunEntry).graph.inputs.at(0)->type.shape[0];
  return (window + program.stride - 2) / program.stride;
}

std::string param_macro(const ProgramParam& param, size_t index) {
  const char* unit = param.unit == ProgramParam::Unit::seconds ? " s" : "";
  return fmt::format("{} {} /* {:g}{}; it may be from {:g} to {:g} */", upper_case(param.name), index,
                     param.value, unit, param.least, param.most);
}

}  // namespace

bool can_calibrate(const Executable& executable) {
  return executable.cadence && executable.variables().contains(ops::kCalibrationVariable);
}

std::string calibration_type(const Executable& executable, const std::string& name) {
  if (!can_calibrate(executable)) return "";
  return fill_template("calibration_type.h", name,
                       {{"count", executable.variables().at(ops::kCalibrationVariable).count()}});
}

std::string adjustment_declarations(const Program& program, const Executable& executable,
                                    const std::string& name) {
  std::vector<std::string> parts, macros;
  for (const ProgramParam& param : settable_params(program))
    macros.push_back(param_macro(param, macros.size()));
  if (!macros.empty())
    parts.push_back(fill_template("params.h", name, {{"count", std::ssize(macros)}, {"macros", macros}}));
  if (can_calibrate(executable)) {
    const int64_t results = overlapping_results(program) + MS_FEWEST_RESULTS;
    parts.push_back(fill_template("calibration.h", name, {{"samples", (results + 1) * program.stride}}));
  }
  return join(parts, "\n");
}

std::string adjustment_functions(const Program& program, const Executable& executable,
                                 const std::string& name) {
  std::vector<std::string> parts;
  std::string changes;
  for (const ProgramParam& param : settable_params(program)) {
    changes += fmt::format("  if (which == {}_PARAM_{}) {}_change_param(state->{}, value, {}, {});\n",
                           upper_case(name), upper_case(param.name), name, param_variable(param.name),
                           c_text::float_literal(param.least), c_text::float_literal(param.most));
  }
  if (!changes.empty()) parts.push_back(fill_template("params.c", name, {{"changes", changes}}));
  if (can_calibrate(executable))
    parts.push_back(fill_template("calibration.c", name, {{"countdown", overlapping_results(program) + 1}}));
  return join(parts, "\n");
}

}  // namespace motesmith
