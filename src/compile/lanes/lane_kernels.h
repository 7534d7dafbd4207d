#pragma once

#include <map>
#include <string>

#include "graph/routine.h"

namespace motesmith {

// Forms of the float feature kernels that work on one window in each lane of a vector, and give each window
// the plain kernel's bits. In the workspace, every element has its `lanes` copies side by side. So has every
// element of a float constant, while tables of integers are as usual.
struct LaneKernels {
  int lanes;
  std::map<std::string, void (*)(const ArgumentValue*)> computing, copying;  // by the kernel's name
};

// Returns the forms for this processor.
const LaneKernels& lane_kernels();

}  // namespace motesmith
