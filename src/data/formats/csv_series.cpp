#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "data/detect/columns.h"
#include "data/detect/lost_signs.h"
#include "data/formats/matrix_series.h"
#include "data/formats/readers.h"
#include "data/formats/table.h"
#include "data/split/split_names.h"
#include "data/text/names.h"
#include "data/text/timestamps.h"

namespace motesmith {
namespace {

std::vector<std::string> name_columns(const Table& table, const DataOptions& options, Series& series) {
  std::vector<std::string> names = table.column_names(given_columns(options, table.width()), "data.columns");
  if (!names.empty()) return names;
  series.warnings.emplace_back(
      "with no header, every column of numbers was read as a channel; name them in data.columns");
  return numbered_names("column", table.width());
}

// Marks columns of words as skipped, and recognises a column of times whatever its name. A channel that the
// task lists is kept, so that its words are reported as bad rows.
std::vector<std::string> skip_word_columns(std::vector<std::string> names, const Table& table,
                                           const ReadRequest& request, Series& series) {
  const DataOptions& options = request.options;
  for (int column = 0; column < table.width(); ++column) {
    const bool is_when = table.holds_times(column) || table.holds_dates(column);
    if (!(is_when || table.holds_words(column)) || !is_channel(names[column]) ||
        is_target(names[column], options) || names[column] == request.plan.group_column)
      continue;
    if (table.holds_times(column) && !find_time_column(names)) {
      names[column] = "time";
    } else if (is_when || !find_name(options.channels, names[column])) {
      series.skipped_columns.push_back(
          {std::exchange(names[column], "_"), is_when ? "holds dates or times" : kHoldsWords});
    }
  }
  return names;
}

// Skips the columns with no value at all, and recognises a clock whose name only hints at it. A channel that
// the task or the model names is kept.
std::vector<std::string> skip_idle_columns(std::vector<std::string> names, const Table& table,
                                           const ReadRequest& request, Series& series) {
  const std::vector<bool> are_empty = table.empty_columns();
  const std::string prefix = request.file.sensor.empty() ? "" : request.file.sensor + "_";
  for (int column = 0; column < table.width(); ++column) {
    std::string& name = names[column];
    const bool is_clock =
        !request.options.asks_for_table() && hints_at_time(name) && is_channel(name) && table.ticks(column);
    if (!(is_clock || are_empty[column]) || !is_channel(name) || is_target(name, request.options) ||
        find_name(request.wanted_channels(), prefix + name))
      continue;
    const bool is_time = is_clock && !find_time_column(names);
    if (!is_time) {
      const std::string reason = is_clock ? "is a second clock" : "has no values";
      series.skipped_columns.push_back({prefix + name, reason});
      series.warnings.push_back(fmt::format("the column {} {}, and was not used", in_quotes(name), reason));
    }
    name = is_time ? "time" : "_";
  }
  return names;
}

// Serial dumps put a blank line after each take. Blank lines anywhere else mean nothing.
bool are_takes(const std::vector<int>& rows_after_blanks, int row_count) {
  constexpr int kShortestTake = 16;
  if (rows_after_blanks.size() < 2 || rows_after_blanks[0] < kShortestTake) return false;
  const int length = rows_after_blanks[0];
  for (int take = 0; take < std::ssize(rows_after_blanks); ++take) {
    if (rows_after_blanks[take] != (take + 1) * length) return false;
  }
  return row_count - rows_after_blanks.back() <= length;
}

constexpr int kRowsToJudgeBy = 4096;

class Reader {
 public:
  explicit Reader(const ReadRequest& request)
      : options_(request.options),
        table_(request.file.path),
        series_{.place = request.file.path.string()},
        headings_(name_columns(table_, options_, series_)),
        names_(skip_word_columns(skip_idle_columns(headings_, table_, request, series_), table_, request,
                                 series_)),
        columns_(assign_columns(names_, request, table_.header_place())),
        dates_(options_.date_order),
        goes_by_arrival_(table_.has_arrivals() && !columns_.has_time && !options_.ignore_time &&
                         !options_.asks_for_table()) {
    series_.name_columns(columns_);
    if (!request.expected) split_column_ = find_split_column(table_, options_);
    if (!request.expected && options_.asks_for_table() && columns_.has_time)
      order_column_ = find_time_column(names_);
    for (size_t channel = 0; channel < columns_.channels.size(); ++channel) {
      const auto column = static_cast<size_t>(columns_.channels[channel]);
      if (column < table_.units().size() && series_.units[channel].empty())
        series_.units[channel] = known_unit(table_.units()[column]);
    }
  }

  Series read(double expected_hz) && {
    std::vector<int> rows_after_blanks;
    for (bool follows_header = false; table_.next();) {
      const bool is_header = table_.repeats_header();
      if (!is_header) {
        if (table_.follows_blank() && !series_.rows.empty()) rows_after_blanks.push_back(series_.row_count());
        add_row();
        series_.rows.back().follows_break = follows_header;
      }
      follows_header = is_header;
    }
    if (series_.rows.empty()) {
      throw InputError(series_.place, "no rows of numbers",
                       "Remove the file, or choose the recordings with data.files.");
    }
    if (columns_.time || goes_by_arrival_) {
      const std::string heading =
          !columns_.time ? "" : (has_timestamps_ ? names_ : headings_)[*columns_.time];
      series_.set_times({heading, std::move(times_), has_timestamps_ || goes_by_arrival_,
                         static_cast<double>(origin_.value_or(0))},
                        options_, expected_hz, table_.header_place());
    }
    if (series_.clock.rate_hz == 0 && table_.stated_hz() > 0 && options_.rate_hz == 0 &&
        !options_.asks_for_table())
      series_.set_even_clock(table_.stated_hz());
    if (!columns_.time && are_takes(rows_after_blanks, series_.row_count())) {
      for (const int row : rows_after_blanks) series_.rows[row].follows_break = true;
    }
    return std::move(series_);
  }

 private:
  // Reserves memory from the size of the first rows, since growing by doubling would touch three times as
  // much.
  void reserve_by_first_rows() {
    const auto rows = static_cast<size_t>(1.05 * series_.row_count() / table_.share_read());
    series_.samples.reserve(rows * columns_.channels.size());
    if (!times_.empty()) times_.reserve(rows);
  }

  void add_row() {
    if (series_.row_count() == kRowsToJudgeBy) reserve_by_first_rows();
    const size_t start = series_.samples.size();
    const bool is_good = read_values();
    if (!is_good) {
      series_.samples.resize(start);
      series_.samples.resize(start + columns_.channels.size());
      series_.targets.resize((series_.rows.size() + 1) * columns_.targets.size());
      if (columns_.time || goes_by_arrival_)
        times_.resize(series_.rows.size() + 1, std::numeric_limits<double>::quiet_NaN());
    }
    if (series_.spans.empty()) series_.spans.emplace_back();
    if (is_good) follow_annotations();
    series_.rows.push_back({.bad = !is_good, .is_test = is_good && split_column_ && is_for_testing()});
    series_.spans.back().end_row = series_.row_count();
    if (order_column_) series_.row_order.push_back(is_good ? time_in_table() : 0);
  }

  // A table's time only puts a shuffled log back in order, so an unreadable one is not an error.
  double time_in_table() {
    const std::string_view cell = table_.cell(*order_column_);
    const std::optional<double> number = parse_number(cell);
    const double time = number ? *number : static_cast<double>(dates_.read(cell).value_or(0));
    return std::isfinite(time) ? time : 0;
  }

  // The first row decides whether the column names splits at all.
  bool is_for_testing() {
    const std::string_view word = table_.cell(*split_column_);
    if (word == split_word_ && !word.empty()) return split_ == Split::test;
    split_ = parse_split_name(word);
    if (!split_ && !split_word_.empty()) {
      throw InputError(table_.place(), fmt::format("{} is not the name of a split", in_quotes(word)),
                       "Write train, validation or test, or skip the column with \"_\" in data.columns.");
    }
    if (split_) std::erase(series_.skipped_columns, Skipped{headings_[*split_column_], kHoldsWords});
    if (!split_) split_column_.reset();
    split_word_ = word;
    return split_ == Split::test;
  }

  bool read_values() {
    if (const auto cause = table_.width_mismatch()) {
      return reject(*cause, "The recording may have been cut off. Remove the line");
    }
    for (size_t channel = 0; channel < columns_.channels.size(); ++channel) {
      const int column = columns_.channels[channel];
      if (read_float(column, series_.samples, columns_.offsets[channel], columns_.signed_ranges[channel]))
        continue;
      reject_cell(column, "If the column is not a channel, leave it out with data.channels.");
      if (!options_.fills_missing) return false;
      series_.samples.push_back(NAN);
    }
    for (size_t target = 0; target < columns_.targets.size(); ++target) {
      const int column = columns_.targets[target];
      if (!read_truth(column) && !read_float(column, series_.targets, columns_.target_offsets[target]))
        return reject_cell(column, "A target is a number.");
    }
    if (goes_by_arrival_) times_.push_back(table_.arrival_s());
    return !columns_.time || read_time();
  }

  // The first time decides whether the column holds numbers or timestamps.
  bool read_time() {
    const std::string_view cell = table_.cell(*columns_.time);
    if (!origin_) has_timestamps_ = TimestampReader().read(cell).has_value();
    const std::optional<long double> time =
        has_timestamps_ ? dates_.read(cell) : table_.long_number(*columns_.time);
    if (dates_.guess_matters()) dates_.check_guess(table_.place());
    if (!time) {
      return reject_cell(*columns_.time,
                         "A time is a number, 2024-05-17 09:30:00.250 or 09:30:00.250. To ignore the column, "
                         "set data.rate_hz and data.max_gap = \"none\".");
    }
    // Large times count from the first, to keep their digits. Small ones stay as they are written.
    if (!origin_) origin_ = std::abs(*time) < 1e8 ? 0 : *time;
    times_.push_back(static_cast<double>(*time - *origin_));
    return true;
  }

  [[gnu::always_inline]] bool read_float(int column, std::vector<float>& values, double offset,
                                         double signed_range = 0) {
    std::optional<double> value = table_.number(column);
    if (value && signed_range > 0) value = with_sign(*value, signed_range);
    if (!value || !fits_a_float(*value - offset)) return false;
    values.push_back(static_cast<float>(*value - offset));
    return true;
  }

  // Reads true, false, yes or no, as spreadsheets and pandas write a multi-label task's targets.
  bool read_truth(int column) {
    if (options_.target_type != TargetType::flags) return false;
    const std::string word = lower_case(table_.cell(column));
    const bool is_true = word == "true" || word == "yes";
    if (!is_true && word != "false" && word != "no") return false;
    series_.targets.push_back(is_true ? 1 : 0);
    return true;
  }

  // A bad value in the very first row more likely means a wrong column than a bad row.
  bool reject_cell(int column, const std::string& column_remedy) {
    const std::string_view cell = table_.cell(column);
    const std::string name = in_quotes(names_[column]);
    return reject(
        cell.empty() ? fmt::format("no value for {}", name)
                     : fmt::format("{} in column {} is not a usable number", in_quotes(cell), name),
        series_.rows.empty() ? column_remedy + " Otherwise correct the line" : "Correct or remove the line");
  }

  bool reject(const std::string& cause, const std::string& remedy) {
    series_.reject_row(options_, table_.place(), cause, remedy);
    return false;
  }

  void follow_annotations() {
    const std::string_view label = columns_.label ? table_.cell(*columns_.label) : "";
    const std::string_view group = columns_.group ? table_.cell(*columns_.group) : "";
    if (label == label_ && group == group_) return;
    label_ = label;
    group_ = group;
    const int row = series_.row_count();
    if (row == 0) series_.spans.clear();
    series_.annotate(row, row, checked_name(label, table_.place()), checked_name(group, table_.place()));
  }

  const DataOptions& options_;
  Table table_;
  Series series_;
  std::vector<std::string> headings_, names_;  // A column's name gives its role.
  Columns columns_;
  std::string label_, group_;  // These are from the latest row, as written.
  std::optional<int> split_column_, order_column_;
  std::string split_word_;  // This is from the latest row too.
  std::optional<Split> split_;
  TimestampReader dates_;
  bool goes_by_arrival_;
  std::vector<double> times_;
  std::optional<long double> origin_;  // The times count from this, which is set by the first that is read.
  bool has_timestamps_ = false;
};

}  // namespace

Series read_csv_series(const ReadRequest& request) { return Reader(request).read(request.expected_hz()); }

}  // namespace motesmith
