#pragma once
#include "deploy/deployment.h"
#include "deploy/publish.h"
#include "study/records.h"

namespace motesmith {

struct TfliteExport {
  Published published;
  std::vector<std::string> steps_in_c;  // before the network, in order
};

// Writes a trial's int8 network as NAME.tflite, and the steps before it as C whose output is the network's
// input. The last step, a softmax in float, is left to the caller.
TfliteExport export_for_tflite(const ProgramSetup& setup, const Deployment& deployment,
                               const fs::path& folder, const std::string& name);

}  // namespace motesmith
