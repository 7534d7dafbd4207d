#pragma once

#include "data/windows.h"
#include "deploy/deployment.h"
#include "deploy/publish.h"
#include "target/device.h"
#include "trials/ranking.h"

namespace motesmith {

class KindHandler;

// `changes` are the values of --set.
Deployment load_deployment(const Study& study, int trial, const KindHandler& kind,
                           const std::vector<std::string>& changes = {});

// Trial `number`, or the best. Throws an InputError at `place` unless it is complete.
const Trial& choose_trial(const Results& results, std::optional<int> number, const std::string& place);

// Writes the trial's C into `folder`.
Published export_trial(const Study& study, const KindHandler& kind, const Results& results,
                       const Trial& trial, const fs::path& folder, const std::string& name,
                       const std::string& format = "c", const std::vector<std::string>& changes = {});

}  // namespace motesmith
