#pragma once

#include "display/plot.h"
#include "problem/kind_handler.h"
#include "problem/stored_programs.h"

// The report's sections, in their order. Each gives its HTML with no heading, or nothing if the study has
// nothing for it.
namespace motesmith {

// These three need a best trial with a program.
std::string headline_of(const Results& results, const KindHandler& kind);
std::string answer_section(const Results& results, const KindHandler& kind, const Deployment& deployment);
std::string front_section(const Results& results, const KindHandler& kind,
                          const std::optional<fs::path>& run);

// These two need a test result.
std::string score_section(const Results& results, const KindHandler& kind);
std::string constraint_section(const Results& results);

std::string program_section(const Results& results, const KindHandler& kind, const Deployment& deployment);

// The rows of facts_of_best that come under these names.
std::string facts_table(const Results& results, const KindHandler& kind,
                        const std::vector<std::string>& names);
// The table of trials, with a column for energy.
std::vector<std::vector<std::string>> costed_trial_table(const std::vector<Trial>& trials,
                                                         const KindHandler& kind);

// How the section on the search's progress shows the trials of one sort of study.
struct ProgressStyle {
  std::function<std::string(const Trial&)> score_text;
  std::function<Scale(Bounds scores)> score_scale;
  TextTable trials;
  bool plots_parameters = false;
};

std::string progress_section(const Results& results, const ProgressStyle& style);

}  // namespace motesmith
