#pragma once

#include "app/progress_display.h"
#include "motesmith/motesmith.h"

namespace motesmith {

void print_warning(const std::string& warning);

// After this call, the first Ctrl-C only sets `was_interrupted`, and a second ends the program.
void prepare_for_long_run();
bool was_interrupted();

// Runs a search with a progress display. Ctrl-C stops it, and keeps the best result so far.
template <class Options>
api::Answer interruptible(api::Answer (*search)(const Options&), Options options) {
  prepare_for_long_run();
  const ProgressDisplay display;
  options.on_warning = print_warning;
  options.on_progress = [&](const api::Progress& progress) {
    display.show(progress);
    return !was_interrupted();
  };
  return search(options);
}

}  // namespace motesmith
