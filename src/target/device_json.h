#pragma once

#include "base/json.h"
#include "target/device.h"

// The form in which workloads and measurements travel to and from the emulator and a cluster's workers. Both
// ends come from one release, so the names may change. A workload's stop token is not sent.
namespace motesmith {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimedFix, after, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Workload, windows, stream, self_test, ram_limit_bytes, flash_limit_bytes,
                                   cycle_limit, fixes, wants_energy, block, stream_calls_run, blanks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeteredEnergy, microjoules, margin_uj, idle_mw, inferences)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, outcome, detail, flash_bytes, static_bytes, workspace_bytes,
                                   state_bytes, stack_bytes, cycles, stride_cycles, run_cycles, call_cycles,
                                   window_outputs, stream_outputs, self_test_passed, energy)

}  // namespace motesmith
