#pragma once

#include "base/text.h"
#include "display/metrics.h"
#include "problem/kind_handler.h"
#include "trials/ranking.h"

// Phrases and tables that the terminal and the report share.
namespace motesmith {

// For example, "12 complete, 30 stopped".
std::string state_counts(const std::vector<Trial>& trials);

// For example, "Pareto front of score and latency".
std::string front_name(const Results& results);
// The same, followed by its hypervolume.
std::string front_heading(const Results& results);
// Why it is not complete, and why it was tried.
std::string note_on(const Trial& trial);
// Drops the last column if it has only its heading.
TextTable without_empty_notes(TextTable table);

TextTable trial_table(const std::vector<Trial>& trials, const KindHandler& kind);
// Rows of a name and a statement, with no heading.
TextTable facts_of(const Costs& costs, int64_t ram_limit_bytes, int64_t flash_limit_bytes);
// The same for figures, with `name` on the first row.
TextTable facts_of(const std::map<std::string, Figure>& figures, const std::string& name);
// The same for the best trial, which must exist.
TextTable facts_of_best(const Results& results, const KindHandler& kind);

}  // namespace motesmith
