#pragma once

#include "problem/stored_programs.h"

// The report's sections, in their order. Each gives its HTML with no heading, or nothing if the study has
// nothing for it.
namespace motesmith {

// These three need a best trial with a program.
std::string headline_of(const Results& results);
std::string answer_section(const Results& results, const Deployment& deployment);
std::string front_section(const Results& results, const std::optional<fs::path>& run);

// These three need a verdict.
std::string score_section(const Results& results);
std::string kind_plots(const TestResult& test_result);
std::string constraint_section(const Results& results);

std::string program_section(const Results& results, const Deployment& deployment);
std::string progress_section(const Results& results);

// The rows of facts_of_best that come under these names.
std::string facts_table(const Results& results, const std::vector<std::string>& names);
// With each trial's energy.
std::vector<std::vector<std::string>> costed_trial_table(const std::vector<Trial>& trials);

}  // namespace motesmith
