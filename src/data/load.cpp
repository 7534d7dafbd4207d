#include "data/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "data/checks/data_checks.h"
#include "data/detect/default_window.h"
#include "data/detect/identifiers.h"
#include "data/detect/label_choice.h"
#include "data/detect/offsets.h"
#include "data/detect/rates.h"
#include "data/formats/readers.h"
#include "data/io/sources.h"
#include "data/io/storage.h"
#include "data/labels/label_file.h"
#include "data/labels/streams.h"
#include "data/odometry/imu_calibration.h"
#include "data/odometry/journeys.h"
#include "data/signal/media.h"
#include "data/signal/unit_conversion.h"
#include "data/split/groups.h"
#include "data/split/split.h"
#include "data/text/column_names.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

constexpr size_t kMostLabels = 256;

void warn_once(Dataset& data, const std::string& warning) {
  if (!warning.empty() && std::ranges::count(data.warnings, warning) == 0) data.warnings.push_back(warning);
}

// So that rounding in the time column does not turn 100 Hz into 99.99999.
double to_five_digits(double rate_hz) { return std::strtod(fmt::format("{:.5g}", rate_hz).c_str(), nullptr); }

double median_rate_hz(const Dataset& data) {
  std::vector<double> rates;
  for (const Recording& recording : data.recordings) {
    if (recording.rate_hz > 0) rates.push_back(recording.rate_hz);
  }
  std::ranges::sort(rates);
  return rates.empty() ? 0 : to_five_digits(rates[rates.size() / 2]);
}

void check_kind(const DataOptions& options) {
  if ((!has_targets(options.kind) || options.kind == Kind::odometry) && !options.targets.empty()) {
    throw InputError(options.place("data.targets"), "only a regression or a multi-label task has targets",
                     "Set kind = \"regress\" or \"multilabel\" at the top of the task file, or remove this.");
  }
  if (has_targets(options.kind) && !options.labels.empty()) {
    throw InputError(options.place("data.labels"),
                     options.kind != Kind::multilabel ? "a regression has no labels"
                                                      : "a multi-label task's labels are its data.targets",
                     "Remove this.");
  }
}

void check_targets(const Series& series, const DataOptions& options) {
  if (!has_targets(options.kind) || options.kind == Kind::odometry) return;
  if (options.targets.empty() && series.target_names.empty()) {
    throw InputError(
        options.place("data.targets"),
        fmt::format("a {} needs the columns to predict",
                    options.kind == Kind::regress ? "regression" : "multi-label task"),
        fmt::format("Name them under [data], as in targets = [{}].", in_quotes(series.channels.back())));
  }
  for (const std::string& target : options.targets) {
    if (std::ranges::count(series.target_names, target) > 0) continue;
    throw InputError(series.place, fmt::format("no column {}, which data.targets names", in_quotes(target)),
                     suggest(target, series.channels));
  }
  for (size_t at = 0, width = series.target_names.size();
       options.kind == Kind::multilabel && at < series.targets.size(); ++at) {
    if (series.targets[at] == 0 || series.targets[at] == 1) continue;
    throw InputError(
        series.place,
        fmt::format("{} is {:g} in row {} of the data", in_quotes(series.target_names[at % width]),
                    series.targets[at], at / width + 1),
        "A multi-label task's targets are 0 or 1.");
  }
}

std::vector<std::string> sorted_names(const std::vector<Span>& spans, std::string Span::*name) {
  std::set<std::string> names;
  for (const Span& span : spans) names.insert(span.*name);
  return {names.begin(), names.end()};
}

// A column that is not the labels must not cut up a recording where it changes.
std::vector<Span> joined_where_alike(const std::vector<Span>& spans) {
  Series joined;
  for (const Span& span : spans) joined.annotate(span.first_row, span.end_row, span.label, span.group);
  return joined.spans;
}

class Loader {
 public:
  explicit Loader(const DataOptions& options)
      : options_(options), sources_(find_sources(options, options.channels)) {
    if (!sources_.label_file.empty()) label_file_.emplace(sources_.label_file, options);
    for (const auto& [word, name] : options.labels) {
      kept_labels_[plain_id(composed(word))] = checked_name(name, options.place("data.labels"));
    }
    data_.kind = is_odometry() ? Kind::regress : options.kind;
    data_.rate_hz = options.resample_hz > 0 ? options.resample_hz
                                            : std::max(options.rate_hz, options.corrections.common_hz);
    data_.warnings = sources_.warnings;
  }

  // Reads and labels the recordings. Where that shows that they should be read otherwise, it stops, and gives
  // the options to do that with.
  std::optional<DataOptions> read() {
    for (const Source& source : sources_.recordings) add(source);
    DataOptions next = options_;
    if (is_choice_of_labels_open() && label_choice_.are_folders_the_labels(options_)) {
      next.corrections.has_path_labels = true;
      return next;
    }
    if (label_file_) {
      for (const std::string& warning : label_file_->warnings()) warn_once(data_, warning);
    }
    warn_of_bad_rows(data_, first_bad_row_);
    if (data_.rate_hz == 0) data_.rate_hz = median_rate_hz(data_);
    number_labels();
    if (const double common_hz = rates_.common_hz(options_, data_.warnings);
        common_hz > 0 && options_.corrections.common_hz == 0 && !is_odometry()) {
      next.corrections.common_hz = to_five_digits(common_hz);
      return next;
    }
    number_groups();
    settle_table();
    divide_into_examples(data_);
    hold_out_named_files(data_, options_);
    const std::vector<Identifier> identifiers = find_identifiers(data_, options_);
    if (!infer_groups(data_, identifiers, word_columns_, next)) return next;
    remove_channels(data_, identifiers);
    return settle_offsets(next) ? std::nullopt : std::optional(next);
  }

  Dataset finish() && {
    for (const std::string& column : options_.channels.empty() ? word_columns_ : std::vector<std::string>()) {
      data_.warnings.push_back(fmt::format(
          "the column {} holds words and was not used; if they are labels or groups, name it label "
          "or group in data.columns",
          in_quotes(column)));
    }
    if (!resampled_.empty()) {
      data_.warnings.push_back(
          fmt::format("resampled to the {:g} Hz of the rest: {}", data_.rate_hz, first_few(resampled_)));
    }
    convert_units(data_, first_stated_units(data_), "the first recording");
    refuse_units_by_label(data_, options_);
    hold_out_named_groups(data_, options_);
    data_.default_window = default_window_rows(data_);
    fit_default_window(data_, options_);
    const std::vector<int> windows = window_lengths(options_, data_);
    pad_clips(data_, windows);
    split_dataset(data_, options_, std::ranges::max(windows));
    divide_streams(data_);
    if (is_odometry()) {
      derive_motion(data_, options_, odometry_stride(options_, data_, std::ranges::min(windows)));
      data_.streams = data_.segments;
    }
    read_events(data_, options_);
    hold_out_unknown();
    data_.hash = hash_of(data_);
    return std::move(data_);
  }

 private:
  void add(const Source& source) {
    Series series = read_series(source.files, options_);
    check_targets(series, options_);
    match_medium(data_, series, options_);
    has_time_column_ |= series.has_time_column;
    for (const std::string& warning : series.warnings) warn_once(data_, warning);
    if (first_bad_row_.empty()) first_bad_row_ = series.first_bad_row;
    for (const std::string& column : series.word_columns) {
      if (std::ranges::count(word_columns_, column) == 0) word_columns_.push_back(column);
    }
    if (options_.corrections.common_hz > 0 && series.rate_in_file_hz > 0) resampled_.push_back(source.name);
    for (const Span& span :
         is_choice_of_labels_open() && series.has_label_column ? series.spans : std::vector<Span>())
      label_choice_.add(source, series.label_column, span.label);

    Journey journey;
    if (is_odometry()) {
      if (series.medium != Medium::signal || series.example_rows > 0)
        throw InputError(series.place, "this is not one recording of an IMU",
                         "Give a row for each moment, and a column for each axis.");
      journey = read_journey(source.files[0].path, series, options_, series.spans);
    }
    std::vector<Span> spans = label_spans(source, series);
    std::erase_if(spans, [](const Span& span) { return span.label.empty(); });
    rates_.add(source.name, series, spans);
    for (const int index : add_recording(data_, source.name, series, spans)) {
      span_of_segment_.push_back(spans[index]);
    }
    data_.recordings.back().journey = std::move(journey);
  }

  bool is_odometry() const { return options_.kind == Kind::odometry; }

  bool is_choice_of_labels_open() const {
    return !label_file_ && options_.files.empty() && !options_.corrections.has_path_labels;
  }

  // Offsets are tried once, and kept where they help. Gives whether the data was read with the right ones.
  bool settle_offsets(DataOptions& next) {
    data_.offsets = offsets_of(data_.channels, options_);
    data_.target_offsets = offsets_of(data_.targets, options_);
    const bool are_given = options_.places.contains("data.offset");
    std::map<std::string, double> of_identifiers;
    for (const auto& [name, offset] : options_.offsets) {
      if (find_name(data_.channels, name) || (data_.kind == Kind::regress && find_name(data_.targets, name)))
        continue;
      if (are_given) {
        throw InputError(options_.place("data.offset"), "no channel or target is called " + in_quotes(name),
                         suggest(name, data_.channels));
      }
      // Only its further digits showed it to be one.
      of_identifiers[name] = offset;
    }
    if (is_odometry() || are_given) return true;
    next.offsets =
        options_.corrections.has_tried_offsets ? offsets_worth_keeping(data_) : offsets_to_try(data_);
    next.offsets.merge(of_identifiers);
    next.corrections.has_tried_offsets = true;
    return next.offsets == options_.offsets;
  }

  // A label comes from the label file, else the pattern, else a column, else a manifest, else the path.
  std::vector<Span> label_spans(const Source& source, const Series& series) {
    std::vector<Span> spans = label_file_ ? label_file_->spans(source, series) : series.spans;
    const bool overrules_column = !source.label.empty() || options_.corrections.has_path_labels;
    bool by_path = !label_file_ && (overrules_column || !series.has_label_column);
    if (options_.corrections.has_path_labels) {
      warn_once(data_, fmt::format("the folders are the labels, and the column {} was not used; to make it a "
                                   "channel, rename it in data.columns",
                                   in_quotes(series.label_column)));
    }
    if (by_path && source.label.empty() && source.listed && !has_targets(options_.kind)) {
      by_path = false;
      for (Span& span : spans) span.label = source.listed->label;
      if (!source.listed->ranges.empty()) spans = manifest_spans(*source.listed, series);
    }
    for (Span& span : spans) {
      if (has_targets(options_.kind)) {
        span.label = kRegressionLabel;
      } else if (by_path) {
        span.label = label_from_path(source);
      }
      if (span.label.empty() && !series.rows[span.first_row].bad) {
        warn_once(data_, "rows with an empty label were not used");
      }
      span.label = kept_name(span.label);
      span.group = source.group.empty() ? plain_id(span.group) : source.group;
    }
    return by_path && !has_targets(options_.kind) ? joined_where_alike(spans) : spans;
  }

  std::string label_from_path(const Source& source) {
    if (!source.label.empty()) return source.label;
    if (source.path_label.empty()) {
      throw InputError(source.files[0].path.string(),
                       "no label: the other recordings are in a folder for each label",
                       "Move the file into its label's folder, or choose the recordings with data.files.");
    }
    warn_once(data_, sources_.label_assumption);
    return source.path_label;
  }

  // Empty for a label that the task leaves out.
  std::string kept_name(const std::string& word) {
    if (kept_labels_.empty() || word.empty()) return word;
    const auto kept = kept_labels_.find(*words_seen_.insert(plain_id(word)).first);
    return kept == kept_labels_.end() ? "" : kept->second;
  }

  void number_labels() {
    for (const auto& [word, name] : kept_labels_) {
      if (words_seen_.contains(word)) continue;
      throw InputError(options_.place("data.labels"), "no recording has the label " + in_quotes(word),
                       suggest(word, {words_seen_.begin(), words_seen_.end()}));
    }
    data_.labels = sorted_names(span_of_segment_, &Span::label);
    if (data_.labels.empty()) {
      throw InputError(options_.path.string(), "no row has a label",
                       "Fill in the label column, or remove it.");
    }
    if (data_.labels.size() > kMostLabels) {
      throw InputError(options_.path.string(),
                       fmt::format("{} labels ({}), and at most {} are allowed", data_.labels.size(),
                                   first_few(data_.labels), kMostLabels),
                       "If only part of a file's name is the label, say which in a task file: files = "
                       "\"{group}_{label}.csv\" under [data].");
    }
    for (size_t index = 0; index < data_.segments.size(); ++index) {
      data_.segments[index].label = index_of(data_.labels, span_of_segment_[index].label);
    }
  }

  void number_groups() {
    data_.groups = sorted_names(span_of_segment_, &Span::group);
    std::erase(data_.groups, "");
    for (size_t index = 0; index < data_.segments.size(); ++index) {
      Segment& segment = data_.segments[index];
      const Source& source = sources_.recordings[segment.recording];
      const std::string& group = span_of_segment_[index].group;
      if (group.empty() && !data_.groups.empty()) {
        throw InputError(
            source.files[0].path.string(),
            fmt::format("no group from row {} on, though other rows have one", segment.first_row + 1),
            "Give every row a group, so that none can end up on both sides of the split.");
      }
      if (!group.empty()) segment.group = index_of(data_.groups, group);
      segment.test |= source.test;
    }
  }

  void hold_out_unknown() {
    const int unknown = index_of(data_.labels, kUnknownLabel);
    if (!options_.holds_out_unknown || std::ranges::count(data_.labels, kUnknownLabel) == 0) return;
    data_.labels.erase(data_.labels.begin() + unknown);
    for (Segment segment : std::exchange(data_.segments, {})) {
      if (segment.label == unknown && segment.test) data_.out_of_distribution.push_back(segment);
      if (segment.label == unknown) continue;
      if (segment.label > unknown) --segment.label;
      data_.segments.push_back(segment);
    }
  }

  void settle_table() {
    const bool may_be_table = data_.medium == Medium::signal && data_.example_rows == 0 && data_.rate_hz == 0;
    if (!may_be_table || has_time_column_ || !options_.windows.empty() || !looks_like_table(data_)) return;
    data_.medium = Medium::table;
    data_.example_rows = 1;
    warn_once(data_,
              "the label changes every few rows and there is no time column, so each row was read as one "
              "example; data.window = 1 confirms that");
  }

  static int index_of(const std::vector<std::string>& sorted, const std::string& name) {
    return static_cast<int>(std::ranges::lower_bound(sorted, name) - sorted.begin());
  }

  const DataOptions& options_;
  Sources sources_;
  std::optional<LabelFile> label_file_;
  std::map<std::string, std::string> kept_labels_;
  std::set<std::string> words_seen_;
  std::vector<Span> span_of_segment_;
  std::string first_bad_row_;
  std::vector<std::string> word_columns_, resampled_;
  LabelChoice label_choice_;
  RateSurvey rates_;
  bool has_time_column_ = false;
  Dataset data_;
};

Dataset load_with_corrections(DataOptions options) {
  while (true) {
    Loader loader(options);
    std::optional<DataOptions> corrected;
    try {
      corrected = loader.read();
    } catch (const InputError&) {
      // A column with gaps or line breaks holds remarks, unless its heading says that it holds people.
      const std::string& column = options.corrections.group_column;
      if (column.empty() || identity_of(column) == Identity::person) throw;
      corrected.emplace(options).corrections.group_column.clear();
    }
    if (!corrected) return std::move(loader).finish();
    options = *std::move(corrected);
  }
}

}  // namespace

Dataset load_dataset(const DataOptions& options) {
  const ArchiveUse archives;
  check_kind(options);
  if (options.kind != Kind::odometry) return load_with_corrections(options);
  if (const std::optional<DataOptions> settled = with_journey_layout(options))
    return load_with_corrections(*settled);
  throw InputError(
      options.path.string(), "no journeys are here",
      "Give each a folder with imu.csv and truth.csv, or name the files in data.files and data.truth.files.");
}

}  // namespace motesmith
