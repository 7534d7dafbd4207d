#pragma once

#include "api/answer.h"
#include "trials/ranking.h"
#include "trials/trial_loop.h"
#include "task/task.h"
#include "api/kinds.h"

// What `search`, `tune` and `show` share.

namespace motesmith::api {

inline constexpr const char* kExhaustedNote = "Every point of the space has been tried.\n";

Json results_json(const Results& results);

// Puts the options in place of the file's settings.
using Quantity = std::optional<std::string>;
void override_limits(Limits& limits, const Quantity& ram, const Quantity& flash, const Quantity& latency,
                     const Quantity& energy);
void override_settings(SearchSettings& settings, const StudyOptions& options);

// Passes each status on to the options' on_progress.
SearchWatcher watcher_for(const StudyOptions& options, const StudyView& view);

// Leaves the tuner's usual rules in the study's folder, to be read and copied.
void leave_rules(const StrategySettings& settings, const Path& run);

}  // namespace motesmith::api
