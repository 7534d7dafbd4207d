#pragma once

#include "models/settings.h"
#include "task/domain.h"
#include "task/task.h"

namespace motesmith {

// The settings' parameters, with the task's domains in place of the defaults. Throws an InputError for an
// unknown name, or for a value that its setting does not allow.
std::vector<Parameter> with_overrides(const std::vector<Setting>& settings,
                                      const std::map<std::string, Override>& overrides);

// Narrows a setting to the values that are `kept`. If the task asks for another, it throws an InputError with
// this cause and remedy.
void keep_only(Setting& setting, const Choices& kept, const std::map<std::string, Override>& overrides,
               const std::string& cause, const std::string& remedy);

}  // namespace motesmith
