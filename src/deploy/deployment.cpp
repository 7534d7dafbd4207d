#include "deploy/deployment.h"
#include "compile/executable.h"
#include "compile/passes/layer_values.h"

namespace motesmith {

std::vector<RuleOutput> rule_outputs(const Program& program) {
  std::vector<RuleOutput> outputs;
  if (!program.has(kFollowEntry)) return outputs;
  for (const Value& part : program.entry(kFollowEntry).graph.outputs.at(0)->inputs) {
    if (is_op(part, ops::kQuoted))
      outputs.push_back({part->text("text"), part->integer("is_truth") != 0, part});
  }
  return outputs;
}

}  // namespace motesmith
