#pragma once

#include "problem/kind_handler.h"
#include "report/study_view.h"
#include "windowed/postprocessor.h"

namespace motesmith {

struct WindowedParts {
  HeadFactory head;
  PostprocessorFactory postprocessor;
};

// By name, the kinds whose programs answer for each window.
const std::map<std::string, WindowedParts>& windowed_kinds();

// The code behind a row of the table of kinds. Throws an InputError for an unknown name.
const KindHandler& handler_of(const std::string& kind);

std::unique_ptr<Problem> load_problem(Task task);

std::unique_ptr<StudyView> view_of(const Setup& setup);

}  // namespace motesmith
