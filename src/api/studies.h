#pragma once

#include "api/answer.h"
#include "api/kinds.h"
#include "task/task.h"
#include "trials/ranking.h"
#include "trials/trial_loop.h"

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

// Copies the tuner's default rules into the study's folder, for the user to read and edit.
void leave_rules(const StrategySettings& settings, const Path& run);

}  // namespace motesmith::api
