#include "data/detect/detect_plan.h"

#include <set>
#include <utility>

#include "base/error.h"
#include "data/detect/equivalent_pattern.h"
#include "data/detect/groups.h"
#include "data/detect/identifiers.h"
#include "data/detect/offsets.h"
#include "data/odometry/journeys.h"
#include "data/signal/media.h"
#include "data/text/column_names.h"

namespace motesmith {
namespace {

ReadPlan first_read_plan(const DataOptions& options) {
  if (options.kind != Kind::odometry) return {.offsets = options.offsets};
  const std::optional<DataOptions> layout = with_journey_layout(options);
  if (!layout) {
    throw InputError(options.path.string(), "no journeys are here",
                     "Give each a folder with imu.csv and truth.csv, or name the files in data.files and "
                     "data.truth.files.");
  }
  return {.imu_files = layout->files,
          .truth_files = layout->journey.truth.files,
          .fix_files = layout->journey.fixes.files,
          .offsets = options.offsets};
}

class PlanDetector {
 public:
  explicit PlanDetector(const DataOptions& options)
      : options_(options), reading_(first_read_plan(options)), has_tried_offsets_(!options.detects_offsets) {}

  std::unique_ptr<Loader> detect() {
    while (true) {
      auto loader = std::make_unique<Loader>(options_, LoadPlan{reading_});
      try {
        if (run_steps(*loader)) return loader;
      } catch (const InputError&) {
        // A column with gaps or line breaks holds remarks, unless its name says that it holds people.
        const std::string& column = loader->plan().reading.group_column;
        if (column.empty() || identity_of(column) == Identity::person) throw;
        reading_.group_column.clear();
      }
    }
  }

 private:
  // Returns false as soon as the files have to be read again, by the changed `reading_`.
  bool run_steps(Loader& loader) {
    LoadPlan& plan = loader.plan();
    loader.read_files();
    if (loader.label_choice().are_folders_the_labels(loader.options())) {
      reading_.ignores_label_column = true;
      return false;
    }
    loader.assign_labels();
    if (loader.common_hz() > 0 && reading_.common_hz == 0 && options_.kind != Kind::odometry) {
      reading_.common_hz = loader.common_hz();
      return false;
    }
    plan.rows_are_examples = are_rows_examples(loader);
    loader.make_examples();
    plan.identifiers = find_identifiers(loader.data(), loader.options());
    if (!confirm_groups(loader)) return false;
    loader.select_channels();
    if (!confirm_offsets(loader.data())) return false;
    if (plan.file_pattern.empty())
      plan.file_pattern = find_equivalent_pattern(options_, plan, loader.sources());
    return true;
  }

  bool are_rows_examples(const Loader& loader) const {
    const Dataset& data = loader.data();
    if (data.medium == Medium::table) return true;
    const bool is_untimed_signal = data.medium == Medium::signal && data.example_rows == 0 &&
                                   data.rate_hz == 0 && !loader.has_time_column();
    return is_untimed_signal && options_.windows.empty() && looks_like_table(data);
  }

  // A column can be judged only once the files have been read with it as the groups. Each is tried once.
  bool confirm_groups(Loader& loader) {
    const Dataset& data = loader.data();
    if (!reading_.group_column.empty()) {
      if (are_real_groups(data, reading_.group_column)) return true;
      reading_.group_column.clear();
      return false;
    }
    if (!data.groups.empty() || options_.split.is_independent || options_.kind == Kind::odometry) return true;
    GroupGuess guess =
        guess_groups(data, loader.plan().identifiers, loader.word_columns(), tried_group_columns_);
    loader.plan().recording_groups = std::move(guess.of_recordings);
    if (guess.column.empty()) return true;
    reading_.group_column = guess.column;
    tried_group_columns_.insert(guess.column);
    return false;
  }

  // Offsets are tried once, and kept only where they reveal digits that a float had lost.
  bool confirm_offsets(const Dataset& data) {
    if (options_.kind == Kind::odometry || options_.places.contains("data.offset")) return true;
    std::map<std::string, double> offsets =
        std::exchange(has_tried_offsets_, true) ? offsets_worth_keeping(data) : offsets_to_try(data);
    // A column that only its further digits showed to be an identifier must keep its offset.
    for (const auto& [name, offset] : reading_.offsets) {
      if (!is_channel_or_target(name, data)) offsets.emplace(name, offset);
    }
    return std::exchange(reading_.offsets, offsets) == offsets;
  }

  const DataOptions& options_;
  ReadPlan reading_;
  std::set<std::string> tried_group_columns_;
  bool has_tried_offsets_;
};

}  // namespace

std::unique_ptr<Loader> detect_plan(const DataOptions& options) { return PlanDetector(options).detect(); }

}  // namespace motesmith
