#pragma once

#include "base/text.h"
#include "trials/ranking.h"
#include "problem/kind_handler.h"
#include "display/metrics.h"

// Phrases and tables that the terminal and the report share.
namespace motesmith {


// "12 complete, 30 stopped".
std::string state_counts(const std::vector<Trial>& trials);

// "Pareto front of score and latency".
std::string front_name(const Results& results);
// The same, "with a hypervolume of 0.83".
std::string front_heading(const Results& results);
// Why it is not complete, and why it was tried.
std::string note_on(const Trial& trial);
// Drops the last column if it has only its heading.
TextTable without_empty_notes(TextTable table);

TextTable trial_table(const std::vector<Trial>& trials, const KindHandler& kind);
// Rows of a name and a statement, with no heading.
TextTable facts_of(const Costs& costs, int64_t ram_limit_bytes, int64_t flash_limit_bytes);
// Likewise, with the name on the first.
TextTable facts_of(const std::map<std::string, Figure>& figures, const std::string& name);
// Likewise. There must be a best trial.
TextTable facts_of_best(const Results& results, const KindHandler& kind);


}  // namespace motesmith
