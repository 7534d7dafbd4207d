#pragma once

#include "compile/emit/c_routines.h"

namespace motesmith {

// Generates the definitions of model_reset, model_push, model_push_block and any model_fix, for a program
// with a `push` entry. They call ms_copy and ms_fill, as well as the kernels that the printer collects.
std::string c_stream_functions(const Program& program, const Executable& executable, RoutinePrinter& printer,
                               const std::string& name);

}  // namespace motesmith
