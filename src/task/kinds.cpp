#include "task/kinds.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace motesmith {

const std::vector<TaskKind>& task_kinds() {
  static const std::vector<TaskKind> kKinds{
      {.name = "classify",
       .target_type = TargetType::classes,
       .metrics = {"balanced_accuracy", "accuracy"},
       .keys = {"objective.unknown", "objective.detect", "data.noise", "constraint.rule", "constraint.decode",
                "constraint.auc", "constraint.unknown", "constraint.attack"}},
      {.name = "multilabel",
       .target_type = TargetType::flags,
       .metrics = {"f1", "exact_match", "label_accuracy"},
       .keys = {"constraint.rule", "constraint.decode"}},
      {.name = "anomaly",
       .target_type = TargetType::anomalies,
       .metrics = {"auc"},
       .keys = {"objective.false_alarms"}},
      {.name = "regress",
       .target_type = TargetType::numbers,
       .metrics = {"r2", "rmse", "mae"},
       .objectives = {"r2"},
       .keys = {"constraint.rule"}},
      {.name = "forecast",
       .target_type = TargetType::numbers,
       .metrics = {"r2", "rmse", "mae"},
       .objectives = {"r2"},
       .keys = {"data.horizon"},
       .is_autoregressive = true},
      {.name = "track",
       .target_type = TargetType::boxes,
       .metrics = {"mota_idf1", "mota", "idf1"},
       .aims = {"mota", "idf1"}},
      {.name = "odometry",
       .target_type = TargetType::positions,
       .metrics = {"r2", "rmse", "mae"},
       .objectives = {"path_accuracy"},
       .aims = {"ate_m", "rte_m", "fused_ate_m"},
       .keys = {"data.truth", "data.fixes", "data.accelerometer", "data.gyroscope", "data.gyro_scale",
                "objective.span"}},
  };
  return kKinds;
}

bool TaskKind::has_key(const std::string& key) const { return std::ranges::count(keys, key) > 0; }

const TaskKind& task_kind(const std::string& name) {
  const auto found = std::ranges::find(task_kinds(), name, &TaskKind::name);
  if (found != task_kinds().end()) return *found;
  throw InputError("study.db", "this release has no kind " + in_quotes(name),
                   "Open the study with a newer Motesmith.");
}

std::vector<std::string> kind_keys_in(const std::string& table) {
  std::vector<std::string> keys;
  for (const TaskKind& kind : task_kinds()) {
    for (const std::string& key : kind.keys) {
      if (key.starts_with(table + ".")) keys.push_back(key.substr(table.size() + 1));
    }
  }
  return keys;
}

}  // namespace motesmith
