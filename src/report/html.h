#pragma once

#include "trials/ranking.h"

namespace motesmith {

// One page with nothing to fetch, of any study, finished or not. Of the path `run` it has only the last name,
// so that it can be sent on. With none, it gives exports as Python calls.
std::string html_report(const Study& study, const Results& results, const std::optional<fs::path>& run);

}  // namespace motesmith
