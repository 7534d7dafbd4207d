#pragma once

#include "study/records.h"

namespace motesmith {

// What a study keeps about its filter, in ProgramSetup::details.
struct FilterNote {
  std::vector<std::string> states, measured;
  std::string fixes;  // for people: where they came from, or nothing if there were none
  double span_s = 0;
  bool takes_accuracy = false;  // after the measured values of a fix
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(FilterNote, states, measured, fixes, span_s, takes_accuracy)

inline FilterNote stored_filter(const ProgramSetup& setup) {
  return stored_field<FilterNote>(setup.details, "filter");
}

}  // namespace motesmith
