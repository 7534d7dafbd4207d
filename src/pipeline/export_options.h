#pragma once

#include "compile/emit/c_export.h"
#include "study/records.h"

namespace motesmith {

// What a searched program's header says of its inputs and its results.
ExportOptions export_options(const Setup& setup, const Program& program, int stride);

struct RuleOutput {
  std::string name;
  bool is_truth;
  Value value;
};
// In the order that they follow the model's outputs in a stream's result. Empty for a program with no rules.
std::vector<RuleOutput> rule_outputs(const Program& program);

}  // namespace motesmith
