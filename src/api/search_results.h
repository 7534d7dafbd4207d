#pragma once

#include "api/answer.h"
#include "problem/problem.h"

// What `search` and `retune` leave in a study's folder, and say about it.
namespace motesmith::api {

// Throws an InputError if the report would replace a file of the user's.
void check_report_is_ours(const Path& file);

// Writes best.rules and the report of a study that has been tested and exported. The answer has `more_fields`
// too.
Answer leave_results(const Problem& problem, const Results& results, const Published& published,
                     const Path& run, std::vector<std::string> warnings, const Notifier& tell,
                     const Json& more_fields);

}  // namespace motesmith::api
