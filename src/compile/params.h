#pragma once

#include <optional>

#include "graph/graph.h"

// A param is a constant of a program that can be changed after training. `--set` replaces the constant. A
// stream reads it through a variable, in which model_set_param may leave another value.
namespace motesmith {

struct ProgramParam {
  enum class Unit { number, seconds, count };

  std::string name;
  float value = 0;
  Unit unit = Unit::number;
  float least = -1e12F, most = 1e12F;  // No value outside these is accepted.
};

Value param_constant(const ProgramParam& param);
// Returns nothing for any other node.
std::optional<ProgramParam> param_of(const Value& node);

// These list params in the order of their names.
std::vector<ProgramParam> params_in(const Graph& graph);
std::vector<ProgramParam> params_in(const Program& program);
// Lists those that model_set_param can change.
std::vector<ProgramParam> settable_params(const Program& program);

// Returns the name of the variable in which ms_change_param records a new value.
std::string param_variable(const std::string& name);
// Returns the value of a param in a stream.
Value settable(const Value& constant);

// Puts `param` in place of the one called `name`, in every entry.
Program with_param(Program program, const std::string& name, const ProgramParam& param);

}  // namespace motesmith
