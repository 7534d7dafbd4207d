#pragma once

#include "study/records.h"

namespace motesmith {

// What a study keeps about its filter, in ProgramSetup::details.
struct FilterNote {
  std::vector<std::string> states, measured;
  std::string fixes;  // for people: where they came from, or nothing if there were none
  double span_s = 0;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FilterNote, states, measured, fixes, span_s)

inline FilterNote stored_filter(const ProgramSetup& setup) {
  return stored_field<FilterNote>(setup.details, "filter");
}

}  // namespace motesmith
