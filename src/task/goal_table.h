#pragma once

#include "base/toml_table.h"
#include "search/goal.h"

namespace motesmith {

// A program's costs, as aims name them: in bytes, seconds and microjoules.
inline const std::vector<std::string> kCostNames{"ram", "flash", "latency", "energy"};

struct GoalRules {
  bool score_maximises;
  bool has_costs;                      // which take units, and whose limits are the target's
  std::vector<std::string> maximised;  // measures of ours, beside the score
};

// What objective.method and objective.aims say. The score is always the first aim, and has weight 1 if no
// aim has a weight. A `per` that the file does not give is 0.
Goal parse_goal(const TomlTable& objective, const GoalRules& rules);

// Whether the table's `direction` is to maximise.
std::optional<bool> parse_direction(const TomlTable& table);

}  // namespace motesmith
