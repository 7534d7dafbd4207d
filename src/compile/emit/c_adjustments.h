#pragma once

#include "compile/executable.h"

// These print model_set_param and model_calibrate. Each text is empty if the program has neither.
namespace motesmith {

bool can_calibrate(const Executable& executable);

// Returns the definition of model_calibration_t.
std::string calibration_type(const Executable& executable, const std::string& name);
std::string adjustment_declarations(const Program& program, const Executable& executable,
                                    const std::string& name);
std::string adjustment_functions(const Program& program, const Executable& executable,
                                 const std::string& name);

}  // namespace motesmith
