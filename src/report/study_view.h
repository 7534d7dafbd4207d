#pragma once

#include "problem/kind_handler.h"
#include "report/html.h"
#include "trials/trial_loop.h"

namespace motesmith {

// How one sort of study is shown, in the terminal and in the report.
class StudyView {
 public:
  StudyView() = default;
  StudyView(const StudyView&) = delete;
  StudyView& operator=(const StudyView&) = delete;
  virtual ~StudyView() = default;

  // Adds the best so far, and a line for each new trial.
  virtual void add_progress(const SearchStatus& status, api::Progress& progress) const = 0;
  // The counts of trials and the best one, followed by `more_facts` about it.
  virtual std::string summary(const Results& results, const TextTable& more_facts) const = 0;
  // Every trial, and then the summary.
  virtual std::string overview(const Results& results) const = 0;
  // Of any study, finished or not. The page has only the last name of the path `run`, so that it can be sent
  // on. With no path, it shows exports as Python calls.
  virtual ReportPage page(const Study& study, const Results& results,
                          const std::optional<fs::path>& run) const = 0;
};

std::unique_ptr<StudyView> program_view(const KindHandler& kind);
// For a study of a user's command.
std::unique_ptr<StudyView> tuning_view();

}  // namespace motesmith
