#pragma once

#include "data/windows.h"
#include "deploy/publish.h"
#include "trials/ranking.h"
#include "target/device.h"

namespace motesmith {

// A complete trial's program, read back from the study.
struct Deployment {
  Program trained;  // as it was stored
  Program program;  // for the device
  WindowShape window;
  std::vector<Bytes> sample_windows;  // as in Artifact
  std::optional<Graph> twin;
};

// A program is stored with this further entry if it is to be attacked: its float form, from readings to
// logits.
inline constexpr const char* kTwinEntry = "twin";

Deployment load_deployment(const Study& study, int trial);

// Trial `number`, or the best. Throws an InputError at `place` unless it is complete.
const Trial& choose_trial(const Results& results, std::optional<int> number, const std::string& place);

// Writes the trial's C into `folder`.
Published export_trial(const Study& study, const Results& results, const Trial& trial, const fs::path& folder,
                       const std::string& name, const std::string& format = "c");

}  // namespace motesmith
