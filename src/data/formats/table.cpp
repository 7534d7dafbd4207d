#include "data/formats/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "data/detect/columns.h"
#include "data/io/storage.h"
#include "data/text/names.h"

namespace motesmith {

std::string read_text(const fs::path& path) {
  std::string text = read_data(path);
  if (std::string_view(text).substr(0, 256).find('\0') != std::string_view::npos) {
    throw InputError(path.string(), "not UTF-8 text",
                     "Save it as CSV in UTF-8 (\"CSV UTF-8\" in a spreadsheet).");
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

Table::Table(const fs::path& path)
    : path_(path.string()),
      text_(read_text(path)),
      serial_(strip_serial_log(text_)),
      layout_(find_layout(text_, serial_.names)),
      rows_(text_, layout_.dialect),
      thousands_(text_, layout_.width, layout_.dialect.separator) {
  if (width() > kMostColumns)
    throw InputError(header_place(),
                     fmt::format("{} columns, and at most {} are allowed", width(), kMostColumns),
                     "A row is one moment, with a column for each channel. Check the file's line ends.");
  if (width() == 0) {
    next();  // This reports an unclosed quote, which also leaves no rows.
    throw InputError(path_, "the file is empty", "Remove it.");
  }
}

std::vector<std::string> Table::column_names(const std::vector<std::string>& given,
                                             std::string_view key) const {
  if (given.empty()) return header_with_time_units();
  if (std::ssize(given) != width()) {
    throw InputError(header_place(),
                     fmt::format("{}, but {} names {}", counted(width(), "column"), key, given.size()),
                     "Name every column, with \"_\" for one to skip.");
  }
  if (std::ranges::is_permutation(header(), given, {}, lower_case, lower_case)) {
    return header_with_time_units();
  }
  for (int column = 0; column < std::ssize(header()); ++column) {
    const std::string name = lower_case(header()[column]);
    if (name != lower_case(given[column]) && std::ranges::count(given, name, lower_case) > 0) {
      throw InputError(
          header_place(),
          fmt::format("{} is column {} here, but not in {}", in_quotes(header()[column]), column + 1, key),
          fmt::format("Put {} in the file's order, or leave it out to use the header.", key));
    }
  }
  return given;
}

// Only a unit of time changes how a column is read.
std::vector<std::string> Table::header_with_time_units() const {
  std::vector<std::string> names = header();
  for (size_t column = 0; column < std::min(names.size(), layout_.units.size()); ++column) {
    const ColumnName unit = parse_column_name(layout_.units[column]);
    if (seconds_in(unit.word) > 0 && parse_column_name(names[column]).unit_s == 0) {
      names[column] += fmt::format(" ({})", unit.word);
    }
  }
  return names;
}

bool Table::ticks(int column) const {
  if (!layout_.starts_ticking[column]) return false;
  int64_t rises = 0, falls = 0;
  double last = NAN;
  for (CsvRows rows(text_, layout_.dialect); rows.next();) {
    const bool has_cell = rows.line() >= layout_.first_line && column < rows.filled();
    const double number = has_cell ? parse_number(rows.cells()[column]).value_or(NAN) : NAN;
    rises += number > last;
    falls += number < last;
    if (!std::isnan(number)) last = number;
  }
  constexpr int kRowsForEachRestart = 200;
  return falls * kRowsForEachRestart <= rises;
}

std::vector<bool> Table::empty_columns() const {
  std::vector<bool> are_empty = layout_.starts_empty;
  auto left = std::ranges::count(are_empty, true);
  for (CsvRows rows(text_, layout_.dialect); left > 0 && rows.next();) {
    for (int column = 0; rows.line() >= layout_.first_line && column < std::min(rows.filled(), width());
         ++column) {
      const std::string_view cell = rows.cells()[column];
      if (!are_empty[column] || holds_no_value(cell) || (!header().empty() && cell == header()[column]))
        continue;
      are_empty[column] = false;
      --left;
    }
  }
  return are_empty;
}

bool Table::next() {
  while (rows_.next()) {
    const std::string_view first = rows_.cells()[0];
    const bool is_comment = (first.starts_with('#') && rows_.filled() != width()) || first == "```";
    if (rows_.line() >= layout_.first_line && !is_comment) return true;
  }
  check_whole_file();
  return false;
}

void Table::check_whole_file() const {
  if (rows_.fault() == CsvRows::Fault::open_quote)
    throw InputError(place(), "a quote is never closed", "Close or remove it.");
  if (rows_.fault() == CsvRows::Fault::long_row)
    throw InputError(place(), "the row is longer than 4 MiB", "Give each moment a line of its own.");
  if (const auto doubt = thousands_.doubt()) {
    throw InputError(
        place(doubt->line),
        fmt::format("{} could have a decimal mark or a thousands separator", in_quotes(doubt->cell)),
        "Save the file with one kind of decimal mark, and no thousands separators.");
  }
}

bool Table::repeats_header() const {
  return rows_.filled() == std::ssize(header()) &&
         std::equal(header().begin(), header().end(), rows_.cells().begin());
}

std::optional<std::string> Table::width_mismatch() const {
  if (std::ssize(rows_.cells()) >= width() && rows_.filled() <= width()) return std::nullopt;
  return fmt::format("{}, but the {} has {}", counted(rows_.filled(), "value"),
                     header().empty() ? "file" : "header", counted(width(), "column"));
}

long double Table::with_all_digits(int column, double value) const {
  std::string digits(cell(column));
  const size_t mark = std::min(digits.find_first_of(".,"), digits.size());
  int64_t whole = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + mark, whole);
  const bool is_plain = error == std::errc() && digits.find_first_not_of("0123456789.,") == std::string::npos;
  return is_plain ? static_cast<long double>(whole) + parse_number("0" + digits.substr(mark)).value_or(0)
                  : value;
}

double Table::arrival_s() const {
  return line() <= std::ssize(serial_.arrivals_s) ? serial_.arrivals_s[line() - 1] : NAN;
}

std::string Table::place(int line) const { return fmt::format("{}:{}", path_, line); }

std::optional<int> find_split_column(const Table& table, const DataOptions& options) {
  const std::optional<int> column = find_column(table.column_names(given_columns(options, table.width()), ""),
                                                {"split", "set", "subset", "partition", "usage", "dataset"});
  return column && table.holds_words(*column) ? column : std::nullopt;
}

}  // namespace motesmith
