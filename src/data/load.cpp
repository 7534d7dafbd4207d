#include "data/load.h"

#include <utility>

#include "base/error.h"
#include "data/detect/detect_plan.h"
#include "data/io/storage.h"
#include "data/loader.h"

namespace motesmith {
namespace {

void check_kind(const DataOptions& options) {
  if ((!has_targets(options.target_type) || options.target_type == TargetType::positions) &&
      !options.targets.empty()) {
    throw InputError(options.place("data.targets"), "only a regression or a multi-label task has targets",
                     "Set kind = \"regress\" or \"multilabel\" at the top of the task file, or remove this.");
  }
  if (has_targets(options.target_type) && !(options.labels.empty() && options.background.empty())) {
    throw InputError(options.place(options.labels.empty() ? "data.background" : "data.labels"),
                     options.target_type != TargetType::flags
                         ? "a regression has no labels"
                         : "a multi-label task's labels are its data.targets",
                     "Remove this.");
  }
}

}  // namespace

Dataset load_dataset(const DataOptions& options) {
  const ArchiveUse archives;
  check_kind(options);
  return std::move(*detect_plan(options)).finish();
}

Dataset load_dataset(const DataOptions& options, const LoadPlan& plan) {
  const ArchiveUse archives;
  check_kind(options);
  Loader loader(options, plan);
  loader.read_files();
  loader.assign_labels();
  loader.make_examples();
  loader.select_channels();
  return std::move(loader).finish();
}

}  // namespace motesmith
