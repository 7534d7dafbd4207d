#include "data/loader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/statistics.h"
#include "base/text.h"
#include "data/alarms/detection.h"
#include "data/alarms/motion_labels.h"
#include "data/alarms/noise.h"
#include "data/alarms/quiet.h"
#include "data/checks/data_checks.h"
#include "data/detect/default_window.h"
#include "data/detect/identifiers.h"
#include "data/detect/lost_signs.h"
#include "data/detect/offsets.h"
#include "data/formats/read_ahead.h"
#include "data/inspect.h"
#include "data/labels/streams.h"
#include "data/odometry/imu_calibration.h"
#include "data/odometry/journeys.h"
#include "data/signal/media.h"
#include "data/signal/unit_conversion.h"
#include "data/split/split.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

constexpr size_t kMostLabels = 256;

void warn_once(Dataset& data, const std::string& warning) {
  if (!warning.empty() && std::ranges::count(data.warnings, warning) == 0) data.warnings.push_back(warning);
}

// Rounds a rate, so that rounding errors in the time column do not turn 100 Hz into 99.99999.
double to_five_digits(double rate_hz) { return std::strtod(fmt::format("{:.5g}", rate_hz).c_str(), nullptr); }

double median_rate_hz(const Dataset& data) {
  std::vector<double> rates;
  for (const Recording& recording : data.recordings) {
    if (recording.rate_hz > 0) rates.push_back(recording.rate_hz);
  }
  return rates.empty() ? 0 : to_five_digits(median(rates, Middle::upper));
}

void check_targets(const Series& series, const DataOptions& options) {
  if (!has_targets(options.target_type) || options.target_type == TargetType::positions) return;
  if (options.targets.empty() && series.target_names.empty()) {
    throw InputError(
        options.place("data.targets"),
        fmt::format("a {} needs the columns to predict", options.targets_are_inputs ? "forecast"
                                                         : options.target_type == TargetType::numbers
                                                             ? "regression"
                                                             : "multi-label task"),
        fmt::format("Name them under [data], as in targets = [{}].", in_quotes(series.channels.back())));
  }
  for (const std::string& target : options.targets) {
    if (std::ranges::count(series.target_names, target) > 0) continue;
    throw InputError(series.place, fmt::format("no column {}, which data.targets names", in_quotes(target)),
                     suggest(target, series.channels));
  }
  for (size_t at = 0, width = series.target_names.size();
       options.target_type == TargetType::flags && at < series.targets.size(); ++at) {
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

// Merges neighbouring spans that are alike, so that an unused label column does not cut up a recording.
std::vector<Span> joined_where_alike(const std::vector<Span>& spans) {
  Series joined;
  for (const Span& span : spans) joined.annotate(span.first_row, span.end_row, span.label, span.group);
  return joined.spans;
}

// Adds a span with no label for the rows between these. It has the group of its rows, or else of the first
// range.
std::vector<Span> with_gaps(const std::vector<Span>& spans, const Series& series) {
  std::vector<Span> whole;
  int row = 0;
  auto own = series.spans.begin();
  const auto fill_to = [&](int end) {
    for (; row < end; row = whole.back().end_row) {
      while (own->end_row <= row) ++own;
      whole.push_back({row, std::min(end, own->end_row), "",
                       own->group.empty() && !spans.empty() ? spans[0].group : own->group});
    }
  };
  for (const Span& span : spans) {
    fill_to(span.first_row);
    whole.push_back(span);
    row = span.end_row;
  }
  fill_to(series.row_count());
  return whole;
}

int index_of(const std::vector<std::string>& sorted, const std::string& name) {
  return static_cast<int>(std::ranges::lower_bound(sorted, name) - sorted.begin());
}

}  // namespace

Loader::Loader(const DataOptions& options, LoadPlan plan)
    : options_(with_plan(options, plan.reading)), sources_(find_sources(options_, options_.channels)) {
  if (sources_.has_label_ranges()) {
    label_file_.emplace(sources_, options_);
    plan.label_file =
        options_.label_file.empty() ? sources_.label_file.filename().string() : options_.label_file;
  }
  for (const auto& [word, name] : options_.labels) {
    kept_labels_[plain_id(composed(word))] = checked_name(name, options_.place("data.labels"));
  }
  if (!options_.files.empty()) plan.file_pattern = options_.files;
  plan.extension = extension_of(sources_.recordings[0].name);
  plan.files_read = sources_.files_read;
  plan.skipped_files = sources_.skipped;
  data_.target_type = options_.target_type;
  data_.rate_hz =
      options_.resample_hz > 0 ? options_.resample_hz : std::max(options_.rate_hz, plan.reading.common_hz);
  data_.warnings = sources_.warnings;
  data_.left_out = sources_.left_out;
  data_.plan = std::move(plan);
}

void Loader::read_files() {
  read_in_order(
      sources_.recordings.size(),
      [&](size_t index) -> const std::vector<SourceFile>& { return sources_.recordings[index].files; },
      options_, plan().reading,
      [&](size_t index, Series series) { add(sources_.recordings[index], std::move(series)); });
}

std::vector<std::string> Loader::word_columns() const {
  std::vector<std::string> names;
  for (const Skipped& column : data_.plan.skipped_columns) {
    if (column.reason == kHoldsWords) names.push_back(column.name);
  }
  return names;
}

void Loader::assign_labels() {
  if (label_file_) {
    for (const std::string& warning : label_file_->warnings()) warn_once(data_, warning);
  }
  warn_of_bad_rows(data_, first_bad_row_);
  if (data_.rate_hz == 0) data_.rate_hz = median_rate_hz(data_);
  plan().rate_hz = data_.rate_hz;
  number_labels();
  common_hz_ = to_five_digits(rates_.common_hz(options_, data_.warnings));
}

void Loader::make_examples() {
  number_groups();
  if (plan().rows_are_examples && data_.medium != Medium::table) {
    data_.medium = Medium::table;
    data_.example_rows = 1;
    warn_once(data_,
              "the label changes every few rows and there is no time column, so each row was read as one "
              "example; set data.window = 1 to confirm that");
  }
  plan().has_time_axis = data_.medium == Medium::signal || data_.medium == Medium::audio;
  divide_into_examples(data_);
  hold_out_named_files(data_, options_);
}

void Loader::select_channels() {
  if (!plan().reading.group_column.empty())
    data_.inferred_groups = "the column " + in_quotes(plan().reading.group_column);
  if (!plan().recording_groups.empty()) adopt_recording_groups();
  remove_channels(data_, plan().identifiers);
  for (const Identifier& column : plan().identifiers)
    plan().skipped_columns.push_back({column.name, column.reason});
  plan().channels = data_.channels;
  data_.offsets = offsets_of(data_.channels, options_);
  data_.target_offsets = offsets_of(data_.targets, options_);
  if (options_.places.contains("data.offset")) check_offset_names();
}

Dataset Loader::finish() && {
  for (const std::string& column : options_.channels.empty() ? word_columns() : std::vector<std::string>()) {
    data_.warnings.push_back(
        fmt::format("the column {} holds words and was not used; if they are labels or groups, name it label "
                    "or group in data.columns",
                    in_quotes(column)));
  }
  if (!resampled_.empty()) {
    data_.warnings.push_back(
        fmt::format("resampled to the {:g} Hz of the rest: {}", data_.rate_hz, first_few(resampled_)));
  }
  refuse_lost_signs(data_, options_);
  convert_units(data_, first_stated_units(data_), "the first recording");
  refuse_units_by_label(data_, options_);
  hold_out_named_groups(data_, options_);
  const bool detects = !options_.detected.empty();
  data_.default_window = detects ? detector_window_rows(data_, options_) : default_window_rows(data_);
  fit_default_window(data_, options_);
  const std::vector<int> windows = window_lengths(options_, data_);
  if (!detects) pad_clips(data_, windows);
  // A detector takes its windows from whole streams, so its labelled rows may be fewer than a window.
  split_dataset(data_, options_,
                detects ? detector_stride_rows(data_, windows[0]) : std::ranges::max(windows));
  divide_streams(data_);
  if (is_odometry()) {
    derive_motion(data_, options_, odometry_stride(options_, data_, std::ranges::min(windows)));
    data_.streams = data_.segments;
  }
  read_events(data_, options_);
  hold_out_unknown();
  add_noise_recordings(data_, options_);
  if (detects) {
    data_.as_recorded = std::make_shared<Inspection>(inspect(data_, std::vector<WindowShape>()));
    prepare_detection(data_, options_, windows[0]);
  } else {
    narrow_labels_to_events(data_, std::ranges::max(windows));
    label_quiet(data_, options_, std::ranges::max(windows));
  }
  data_.hash = hash_of(data_);
  return std::move(data_);
}

void Loader::add(const Source& source, Series series) {
  check_targets(series, options_);
  match_medium(data_, series, options_);
  has_time_column_ |= series.has_time_column;
  for (const std::string& warning : series.warnings) warn_once(data_, warning);
  if (first_bad_row_.empty()) first_bad_row_ = series.first_bad_row;
  if (plan().reading.ignores_label_column && !series.label_column.empty())
    series.skipped_columns.push_back({series.label_column, "is not the label, since the folders are"});
  for (const Skipped& column : series.skipped_columns) {
    if (skipped_names_.insert(column.name).second) plan().skipped_columns.push_back(column);
  }
  if (plan().reading.common_hz > 0 && series.rate_in_file_hz > 0) resampled_.push_back(source.name);
  if (!label_file_ && options_.files.empty() && !plan().reading.ignores_label_column &&
      series.has_label_column) {
    for (const Span& span : series.spans) label_choice_.add(source, series.label_column, span.label);
  }
  plan().time_columns.insert(series.time_columns.begin(), series.time_columns.end());
  note_group_source(source, series);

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

// The cases are in order of precedence.
LabelSource Loader::label_source_of(const Source& source, const Series& series) const {
  if (has_targets(options_.target_type)) return LabelSource::targets;
  if (label_file_) return LabelSource::label_file;
  if (source.label.empty()) {
    if (series.has_label_column && !data_.plan.reading.ignores_label_column)
      return series.label_column.empty() ? LabelSource::examples : LabelSource::column;
    if (source.listed) return LabelSource::manifest;
  }
  return source.is_in_label_folder ? LabelSource::folders : LabelSource::file_names;
}

std::vector<Span> Loader::label_spans(const Source& source, const Series& series) {
  const LabelSource origin = label_source_of(source, series);
  plan().label_sources.insert(origin);
  if (origin == LabelSource::column && plan().label_column.empty()) plan().label_column = series.label_column;

  std::vector<Span> spans = label_file_ ? label_file_->spans(source, series) : series.spans;
  if (plan().reading.ignores_label_column) {
    warn_once(data_, fmt::format("the folders are the labels, and the column {} was not used; to make it a "
                                 "channel, rename it in data.columns",
                                 in_quotes(series.label_column)));
  }
  if (origin == LabelSource::manifest) {
    plan().manifest = fs::path(source.listed->place).filename().string();
    for (Span& span : spans) span.label = source.listed->label;
    if (!source.listed->ranges.empty()) spans = manifest_spans(*source.listed, series);
  }
  const bool is_from_path = origin == LabelSource::folders || origin == LabelSource::file_names;
  const bool has_background = !options_.background.empty() && !is_from_path;
  // In clips of sound, the quiet around each one gets the label instead.
  if (!options_.background.empty() && is_from_path && series.medium != Medium::audio) {
    throw InputError(options_.place("data.background"),
                     "the paths label whole recordings, so no rows lie between labels",
                     "Remove this, or give a label file.");
  }
  if (has_background) spans = with_gaps(spans, series);
  for (Span& span : spans) {
    const bool is_background = has_background && span.label.empty();
    if (origin == LabelSource::targets) span.label = kRegressionLabel;
    if (is_from_path) span.label = label_from_path(source);
    if (span.label.empty() && !is_background && !series.rows[span.first_row].bad) {
      warn_once(data_, "rows with an empty label were not used");
    }
    span.label = is_background ? checked_name(options_.background, options_.place("data.background"))
                               : kept_name(span.label);
    span.group = source.group.empty() ? plain_id(span.group) : source.group;
  }
  return is_from_path ? joined_where_alike(spans) : spans;
}

std::string Loader::label_from_path(const Source& source) {
  if (!source.label.empty()) return source.label;
  if (!sources_.label_choices.empty())
    throw InputError(source.files[0].path.string(), "either of two parts of its path could be the label",
                     sources_.label_choices);
  if (source.path_label.empty()) {
    throw InputError(source.files[0].path.string(),
                     "no label: the other recordings are in a folder for each label",
                     "Move the file into its label's folder, or choose the recordings with data.files.");
  }
  warn_once(data_, sources_.label_assumption);
  return source.path_label;
}

// Returns the model's name for a label, or an empty string if the task leaves the label out.
std::string Loader::kept_name(const std::string& word) {
  if (kept_labels_.empty() || word.empty()) return word;
  const auto kept = kept_labels_.find(*words_seen_.insert(plain_id(word)).first);
  return kept == kept_labels_.end() ? "" : kept->second;
}

void Loader::note_group_source(const Source& source, const Series& series) {
  if (plan().group_source != GroupSource::none) return;
  if (options_.files.find("{group}") != std::string::npos) {
    plan().group_source = GroupSource::pattern;
  } else if (source.group.empty() && !series.group_column.empty()) {
    plan().group_source = GroupSource::column;
    plan().group_column = series.group_column;
  }
}

void Loader::number_labels() {
  for (const auto& [word, name] : kept_labels_) {
    if (words_seen_.contains(word)) continue;
    throw InputError(options_.place("data.labels"), "no recording has the label " + in_quotes(word),
                     suggest(word, {words_seen_.begin(), words_seen_.end()}));
  }
  data_.labels = sorted_names(span_of_segment_, &Span::label);
  if (data_.labels.empty()) {
    throw InputError(options_.path.string(), "no row has a label", "Fill in the label column, or remove it.");
  }
  if (data_.labels.size() > kMostLabels) {
    throw InputError(
        options_.path.string(),
        fmt::format("{} labels ({}), and at most {} are allowed", data_.labels.size(),
                    first_few(data_.labels), kMostLabels),
        fmt::format("If only part of a file's name is the label, say which, as in data.files = {}.",
                    in_quotes((fs::path(sources_.recordings[0].name).parent_path() /
                               ("{group}_{label}" + plan().extension))
                                  .string())));
  }
  for (size_t index = 0; index < data_.segments.size(); ++index) {
    data_.segments[index].label = index_of(data_.labels, span_of_segment_[index].label);
  }
}

void Loader::number_groups() {
  data_.groups = sorted_names(span_of_segment_, &Span::group);
  std::erase(data_.groups, "");
  if (data_.groups.empty()) {
    plan().group_source = GroupSource::none;
  } else if (plan().group_source == GroupSource::none) {
    plan().group_source = GroupSource::metadata;
  }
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

void Loader::adopt_recording_groups() {
  const std::vector<std::string>& groups = plan().recording_groups;
  ensure(groups.size() == data_.recordings.size(), "a plan has a group for each recording");
  std::set<std::string> names;
  for (const Segment& segment : data_.segments) names.insert(groups[segment.recording]);
  data_.groups = {names.begin(), names.end()};
  for (Segment& segment : data_.segments) segment.group = index_of(data_.groups, groups[segment.recording]);
  plan().group_source = GroupSource::file_names;
  // The shortest name is shown, since a recording that is a group of its own would be a poor example.
  const auto shown = std::ranges::min_element(groups, {}, &std::string::size);
  data_.inferred_groups = fmt::format("the file names, such as {} in {}", in_quotes(*shown),
                                      data_.recordings[shown - groups.begin()].name);
}

void Loader::check_offset_names() const {
  for (const auto& [name, offset] : options_.offsets) {
    if (is_channel_or_target(name, data_)) continue;
    throw InputError(options_.place("data.offset"), "no channel or target is called " + in_quotes(name),
                     suggest(name, data_.channels));
  }
}

void Loader::hold_out_unknown() {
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

}  // namespace motesmith
