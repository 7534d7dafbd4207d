#pragma once

#include "base/bytes.h"
#include "compile/emit/c_export.h"
#include "data/windows.h"

namespace motesmith {

// A complete trial's program, read back from the study.
struct Deployment {
  Program trained;  // as it was stored
  Program program;  // optimised for the device
  WindowShape window;
  std::vector<Bytes> sample_windows;  // as in Artifact
  std::optional<Graph> twin;          // see kTwinEntry
  ExportOptions options;              // what its header says about its inputs and results
};

// A program that is to be attacked is stored with this further entry: its float form, from readings to
// logits.
inline constexpr const char* kTwinEntry = "twin";

struct RuleOutput {
  std::string name;
  bool is_truth;
  Value value;
};

// In the order that they follow the model's outputs in a stream's result. Empty for a program with no rules.
std::vector<RuleOutput> rule_outputs(const Program& program);

}  // namespace motesmith
