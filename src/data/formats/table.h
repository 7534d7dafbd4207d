#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "data/formats/csv.h"
#include "data/formats/serial_log.h"
#include "data/formats/table_layout.h"
#include "data/options.h"
#include "data/text/numbers.h"

namespace motesmith {

inline constexpr int kMostColumns = 65'536;

// Reads a text file, and drops its byte-order mark. Throws an InputError unless it is UTF-8.
std::string read_text(const fs::path& path);

// A delimited text file, read row by row below its header. Recordings and label files are both tables.
class Table {
 public:
  // Throws an InputError if the file cannot be read, is not text, or is empty.
  explicit Table(const fs::path& path);

  const std::vector<std::string>& header() const { return layout_.header; }
  // Returns the row of units below the header, if there is one.
  const std::vector<std::string>& units() const { return layout_.units; }
  int width() const { return layout_.width; }
  // Returns true if the column's first rows hold words and no numbers, as a column of remarks does.
  bool holds_words(int column) const { return layout_.holds_words[column]; }
  // These do the same for times of day, with or without a date, and for dates alone.
  bool holds_times(int column) const { return layout_.holds_times[column]; }
  bool holds_dates(int column) const { return layout_.holds_dates[column]; }
  // Returns true if the column rises evenly, and falls hardly anywhere in the whole file.
  bool ticks(int column) const;
  // Says for each column whether no row of the whole file has a value there.
  std::vector<bool> empty_columns() const;
  // Returns the sample rate that is stated above the rows, or 0.
  double stated_hz() const { return layout_.stated_hz; }
  // Returns `given`, which is the value of the task's key `key`. If that is empty, returns the header's
  // names, if there are any.
  std::vector<std::string> column_names(const std::vector<std::string>& given, std::string_view key) const;

  bool next();
  bool follows_blank() const { return rows_.follows_blank(); }
  // Returns true if the row repeats the header, as happens where files were concatenated.
  bool repeats_header() const;
  // If the row has the wrong number of cells, returns the cause for a message.
  std::optional<std::string> width_mismatch() const;
  // The row must have the right number of cells.
  std::string_view cell(int column) const { return rows_.cells()[column]; }
  // Returns nothing unless the cell is a finite number. Out of line, GCC passes the result through memory in
  // a way that stalls the processor at each cell.
  [[gnu::always_inline]] std::optional<double> number(int column) {
    const std::string_view text = cell(column);
    double value = parse_short_number(text);
    if (std::isnan(value)) value = parse_number(text).value_or(NAN);
    if (!std::isfinite(value)) return std::nullopt;
    if (!thousands_.is_settled()) thousands_.see(text, column, rows_.line());
    return value;
  }
  // Keeps all the digits of a Unix time in nanoseconds, which a double cannot hold.
  [[gnu::always_inline]] std::optional<long double> long_number(int column) {
    const std::optional<double> value = number(column);
    if (!value) return std::nullopt;
    return std::abs(*value) < 1e8 ? *value : with_all_digits(column, *value);
  }

  // A serial monitor may have stamped the lines. arrival_s is NaN for a line without a stamp.
  bool has_arrivals() const { return !serial_.arrivals_s.empty(); }
  double arrival_s() const;

  int line() const { return rows_.line(); }
  double share_read() const {
    return 1 - static_cast<double>(rows_.unread_bytes()) / static_cast<double>(text_.size());
  }
  // Returns the current row's place, such as "walk.csv:118".
  std::string place() const { return place(rows_.line()); }
  std::string header_place() const {
    return place(header().empty() ? layout_.first_line : layout_.header_line);
  }

 private:
  std::vector<std::string> header_with_time_units() const;
  std::string place(int line) const;
  void check_whole_file() const;
  long double with_all_digits(int column, double value) const;

  std::string path_;
  std::string text_;
  SerialLog serial_;
  Layout layout_;
  CsvRows rows_;
  ThousandsCheck thousands_;
};

// Returns the column that says whether each row is for training or for testing.
std::optional<int> find_split_column(const Table& table, const DataOptions& options);

}  // namespace motesmith
