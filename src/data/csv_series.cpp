#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "base/text.h"
#include "data/columns.h"
#include "data/matrix_series.h"
#include "data/names.h"
#include "data/readers.h"
#include "data/table.h"
#include "data/timestamps.h"

namespace motesmith {
namespace {

std::vector<std::string> name_columns(const Table& table, const DataOptions& options, Series& series) {
  std::vector<std::string> names = table.column_names(given_columns(options, table.width()), "data.columns");
  if (!names.empty()) return names;
  series.warnings.emplace_back(
      "with no header, every column of numbers was read as a channel; name them in data.columns");
  return numbered_names("column", table.width());
}

// A channel that the task asks for by name stays, so that its words are reported as bad rows.
std::vector<std::string> skip_word_columns(std::vector<std::string> names, const Table& table,
                                           const DataOptions& options, Series& series) {
  for (int column = 0; column < table.width() && options.channels.empty(); ++column) {
    if (!table.holds_words(column) || !is_channel(names[column]) || is_target(names[column], options))
      continue;
    series.warnings.push_back(fmt::format(
        "the column {} holds words and was not used; if they are labels or groups, name it label or group in "
        "data.columns",
        in_quotes(names[column])));
    names[column] = "_";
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

class Reader {
 public:
  explicit Reader(const ReadRequest& request)
      : options_(request.options),
        table_(request.file.path),
        series_{.place = request.file.path.string()},
        names_(skip_word_columns(name_columns(table_, options_, series_), table_, options_, series_)),
        columns_(assign_columns(names_, request, table_.header_place())) {
    series_.name_columns(columns_);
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
    if (columns_.time) {
      const TimeColumn column{names_[*columns_.time], std::move(times_), has_timestamps_};
      series_.set_clock(read_clock(column, options_, expected_hz, table_.header_place()));
    } else if (are_takes(rows_after_blanks, series_.row_count())) {
      for (const int row : rows_after_blanks) series_.rows[row].follows_break = true;
    }
    return std::move(series_);
  }

 private:
  void add_row() {
    const size_t start = series_.samples.size();
    const bool is_good = read_values();
    if (!is_good) {
      series_.samples.resize(start);
      series_.samples.resize(start + columns_.channels.size());
      series_.targets.resize((series_.rows.size() + 1) * columns_.targets.size());
      if (columns_.time) times_.resize(series_.rows.size() + 1, std::numeric_limits<double>::quiet_NaN());
    }
    if (series_.spans.empty()) series_.spans.emplace_back();
    if (is_good) follow_annotations();
    series_.rows.push_back({.bad = !is_good});
    series_.spans.back().end_row = series_.row_count();
  }

  bool read_values() {
    if (const auto cause = table_.misfit()) {
      return reject(*cause, "The recording may have been cut off. Remove the line");
    }
    for (const int column : columns_.channels) {
      if (!read_float(column, series_.samples)) {
        return reject_cell(column, "If the column is no channel, leave it out with data.channels.");
      }
    }
    for (const int column : columns_.targets) {
      if (!read_truth(column) && !read_float(column, series_.targets))
        return reject_cell(column, "A target is a number.");
    }
    if (!columns_.time) return true;
    if (!has_time_) has_timestamps_ = parse_timestamp(table_.cell(*columns_.time)).has_value();
    const std::optional<double> time =
        has_timestamps_ ? parse_timestamp(table_.cell(*columns_.time)) : table_.number(*columns_.time);
    if (!time) {
      return reject_cell(*columns_.time,
                         "A time is a number, 2024-05-17 09:30:00.250 or 09:30:00.250. To ignore the column, "
                         "set data.rate_hz and data.max_gap = \"none\".");
    }
    times_.push_back(*time);
    has_time_ = true;
    return true;
  }

  bool read_float(int column, std::vector<float>& values) {
    const std::optional<double> value = table_.number(column);
    if (!value || std::abs(*value) > std::numeric_limits<float>::max()) return false;
    values.push_back(static_cast<float>(*value));
    return true;
  }

  // As spreadsheets and pandas write a multi-label task's targets.
  bool read_truth(int column) {
    if (options_.kind != Kind::multilabel) return false;
    const std::string word = lower_case(table_.cell(column));
    const bool is_true = word == "true" || word == "yes";
    if (!is_true && word != "false" && word != "no") return false;
    series_.targets.push_back(is_true ? 1 : 0);
    return true;
  }

  // A fault in the very first row is more likely the column's than the row's.
  bool reject_cell(int column, const std::string& column_remedy) {
    const std::string_view cell = table_.cell(column);
    const std::string name = in_quotes(names_[column]);
    return reject(
        cell.empty() ? fmt::format("no value for {}", name)
                     : fmt::format("{} in column {} is not a usable number", in_quotes(cell), name),
        series_.rows.empty() ? column_remedy + " Otherwise mend the line" : "Mend or remove the line");
  }

  bool reject(const std::string& cause, const std::string& remedy) {
    series_.reject_row(options_, table_.place(), cause, remedy);
    return false;
  }

  void follow_annotations() {
    const std::string_view label = columns_.label ? table_.cell(*columns_.label) : "";
    const std::string_view group = columns_.group ? table_.cell(*columns_.group) : "";
    if (label == series_.spans.back().label && group == series_.spans.back().group) return;
    const int row = series_.row_count();
    if (row == 0) series_.spans.clear();
    series_.spans.push_back(
        {row, row, checked_name(label, table_.place()), checked_name(group, table_.place())});
  }

  const DataOptions& options_;
  Table table_;
  Series series_;
  std::vector<std::string> names_;
  Columns columns_;
  std::vector<double> times_;
  bool has_time_ = false;        // some row's time has been read
  bool has_timestamps_ = false;  // that first time settles the column's form
};

}  // namespace

Series read_csv_series(const ReadRequest& request) { return Reader(request).read(request.expected_hz); }

}  // namespace motesmith
