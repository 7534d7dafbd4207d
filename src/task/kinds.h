#pragma once

#include <string>
#include <vector>

#include "data/options.h"

namespace motesmith {

// One value of a task's `kind`. api/kinds.cpp gives each the code that runs it.
struct TaskKind {
  std::string name;
  TargetType target_type;               // what the data must hold as the truth
  std::vector<std::string> metrics;     // that score the model's own outputs
  std::vector<std::string> objectives;  // what objective.metric may be, if not any of those
  std::vector<std::string> aims;        // further measures that objective.aims may name
  std::vector<std::string> keys;        // dotted keys of the task file that not every kind has
  // It learns from its targets' own past, so their columns are channels too, and it is tested on later time.
  bool is_autoregressive = false;

  bool has_key(const std::string& key) const;
  // The first is the default.
  const std::vector<std::string>& allowed_objectives() const {
    return objectives.empty() ? metrics : objectives;
  }
};

// The first is the default.
const std::vector<TaskKind>& task_kinds();
// Throws an InputError for an unknown name, which only a stored study can have.
const TaskKind& task_kind(const std::string& name);
// The keys that any kind adds to one table of the task file, without the table's name.
std::vector<std::string> kind_keys_in(const std::string& table);

}  // namespace motesmith
