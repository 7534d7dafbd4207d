#pragma once

#include "compile/emit/c_export.h"
#include "graph/graph.h"
#include "study/study.h"

namespace motesmith {

// A study that was not made here may run nothing without --trust. These throw an InputError where it would.

// A program may hold its author's C, or names that would be taken for C.
void check_program_may_run(const Study& study, const Program& program, const ExportOptions& options);

// A board file's compiler flags can start any command, and so can the tools that flash a physical board.
void check_board_may_run(const Study& study, bool is_physical = false);

}  // namespace motesmith
