#include "data/formats/table_layout.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "data/formats/stated_rate.h"
#include "data/text/column_names.h"
#include "data/text/numbers.h"
#include "data/text/timestamps.h"

namespace motesmith {
namespace {

constexpr size_t kSampleRows = 64;

struct Row {
  std::vector<std::string> cells;
  int line = 0;
  int numbers = 0;
  int number_bytes = 0;

  int width() const { return static_cast<int>(cells.size()); }
};

std::vector<Row> first_rows(std::string_view text, Dialect dialect) {
  std::vector<Row> sample;
  for (CsvRows rows(text, dialect); sample.size() < kSampleRows && rows.next();) {
    Row row{{rows.cells().begin(), rows.cells().begin() + rows.filled()}, rows.line()};
    for (const std::string& cell : row.cells) {
      if (!parse_number(cell)) continue;
      ++row.numbers;
      row.number_bytes += static_cast<int>(cell.size());
    }
    sample.push_back(std::move(row));
  }
  return sample;
}

bool holds_separator(const std::string& cell) {
  return cell.find_first_of(",;|") != std::string::npos && !parse_number(cell);
}

// Chooses the separator that leaves the most bytes inside numbers. For 1,5;2,5 that is six if it is split at
// the semicolon, and two if at the commas. A `sep=` line is then just another title.
char find_separator(std::string_view text) {
  const std::string_view start = text.substr(0, kLongestRowBytes / 16);
  char best = ',';
  int64_t best_score = 0;
  bool tabs_split_most = false;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    if (start.find(separator) == std::string::npos) continue;
    const std::vector<Row> rows = first_rows(text, {separator});
    int64_t score = 1;
    size_t split_rows = 0;
    for (const Row& row : rows) {
      // Spaces also occur inside cells, as in the label "class 2", so they must explain the whole row.
      if (row.width() < 2 || (separator == ' ' && std::ranges::any_of(row.cells, holds_separator))) continue;
      ++split_rows;
      score += row.number_bytes;
    }
    const bool splits_most = 2 * split_rows > rows.size();
    if (separator == ' ' && tabs_split_most) continue;
    if (separator == '\t') tabs_split_most = splits_most;
    if ((score > 1 || splits_most) && score > best_score) {
      best = separator;
      best_score = score;
    }
  }
  // A title such as "Run 2" must not make a file of one column look separated by spaces.
  if (best == ',') return best;
  int64_t unsplit_score = 0;
  for (const Row& row : first_rows(text, {})) unsplit_score += row.number_bytes;
  return unsplit_score > best_score ? ',' : best;
}

// Detects rows such as "1,2,3;". Decimal commas never put two commas before a line's only semicolon.
bool rows_end_in_semicolons(std::string_view text) {
  size_t lines = 0, ending = 0;
  for (text = text.substr(0, kLongestRowBytes / 16); !text.empty() && lines < kSampleRows;) {
    const std::string_view line = trimmed(take_line(text));
    lines += !line.empty();
    ending += line.ends_with(';') && line.find(';') + 1 == line.size() && std::ranges::count(line, ',') > 1;
  }
  return 2 * ending > lines;
}

// Returns the most common width and count of numbers among the data rows. A tie goes to the fuller row.
std::pair<int, int> usual_shape(const std::vector<Row>& rows) {
  const bool has_numbers = std::ranges::any_of(rows, [](const Row& row) { return row.numbers > 0; });
  std::map<std::pair<int, int>, int> counts;
  for (const Row& row : rows) {
    if (row.numbers > 0 || !has_numbers) ++counts[{row.width(), row.numbers}];
  }
  return std::max_element(counts.rbegin(), counts.rend(),
                          [](auto& a, auto& b) { return a.second < b.second; })
      ->first;
}

// NumPy and others write the header as a comment.
std::vector<std::string> without_comment_mark(std::vector<std::string> cells, int width) {
  if (cells[0] == "#" && std::ssize(cells) > width) cells.erase(cells.begin());
  if (cells[0].starts_with('#')) cells[0].erase(0, cells[0].find_first_not_of("# "));
  return cells;
}

bool is_unit(const std::string& cell) {
  return cell.empty() || cell == "-" || !known_unit(cell).empty() || seconds_in(cell) > 0 ||
         cell.ends_with("/s") || cell.starts_with("m/s") || cell.starts_with("°") || cell.starts_with('(') ||
         cell.starts_with('[');
}

bool is_time(const std::string& cell) { return TimestampReader().read(cell).has_value(); }

bool is_date(const std::string& cell) { return !parse_number(cell) && is_time(cell + " 00:00:00"); }

// Returns true for a time, or for digits in an unreadable form such as 1 200. Neither can be a column's name.
bool is_value(const std::string& cell) {
  return is_time(cell) || (cell.find_first_of("0123456789") != std::string::npos &&
                           cell.find_first_not_of("0123456789 +-.,:/'") == std::string::npos);
}

// A word starts with a letter of any script.
bool is_word(const std::string& cell) {
  return (std::isalpha(static_cast<unsigned char>(cell[0])) != 0 || (cell[0] & 0x80) != 0) &&
         !parse_number(cell) && !is_time(cell);
}

// Returns for each column whether it has filled cells that all satisfy `is_kind`.
std::vector<bool> columns_of(bool (*is_kind)(const std::string&), const std::vector<Row>& rows,
                             const Layout& layout) {
  std::vector<bool> holds(layout.width), has_other(layout.width);
  for (const Row& row : rows) {
    for (int column = 0; row.line >= layout.first_line && column < std::min(row.width(), layout.width);
         ++column) {
      if (row.cells[column].empty() || has_other[column]) continue;
      holds[column] = is_kind(row.cells[column]);
      has_other[column] = !holds[column];
    }
  }
  return holds;
}

bool has_cell(const Row& row, const Layout& layout, int column) {
  return row.line >= layout.first_line && column < row.width();
}

bool starts_ticking(const std::vector<Row>& rows, const Layout& layout, int column) {
  constexpr size_t kFewestSteps = 7;
  std::vector<double> steps;
  double last = NAN;
  for (const Row& row : rows) {
    const double number = has_cell(row, layout, column) ? parse_number(row.cells[column]).value_or(NAN) : NAN;
    if (!std::isfinite(number)) continue;
    if (number < last) return false;
    if (!std::isnan(last)) steps.push_back(number - last);
    last = number;
  }
  if (steps.size() < kFewestSteps) return false;
  std::ranges::sort(steps);
  const double brief = steps[steps.size() / 8], slow = steps[steps.size() * 7 / 8];
  return brief > 0 && slow < 2.5 * brief;
}

// A pace or a lap time is written as minutes and seconds too, but does not only rise.
bool holds_durations(const std::vector<Row>& rows, const Layout& layout, int column) {
  double last = 0;
  int falls = 0;
  for (const Row& row : rows) {
    if (!has_cell(row, layout, column) || std::ranges::count(row.cells[column], ':') != 1) continue;
    const double time_s = parse_timestamp(row.cells[column]).value_or(last);
    falls += time_s < last;
    last = time_s;
  }
  return falls > 1;
}

// Some loggers put spaces in the header and tabs in the rows, or a space before each unit.
std::vector<std::string> spaced_names(const Row& row) {
  std::vector<std::string> names;
  const std::string line = join(row.cells, " ");
  CsvRows words(line, {' '});
  for (int i = 0, count = words.next() ? words.filled() : 0; i < count; ++i) {
    const std::string word(words.cells()[i]);
    if (!names.empty() && (word.starts_with('[') || word.starts_with('('))) {
      names.back() += " " + word;
    } else {
      names.push_back(word);
    }
  }
  return names;
}

void split_header_at_spaces(std::vector<Row>& rows, int width) {
  const auto data = std::ranges::find_if(rows, [](const Row& row) { return row.numbers > 0; });
  if (data == rows.begin() || data == rows.end() || data[-1].width() == width ||
      data[-1].cells[0].starts_with('#'))
    return;
  const std::vector<std::string> names = spaced_names(data[-1]);
  if (std::ssize(names) == width && std::ranges::none_of(names, is_value)) data[-1].cells = names;
}

// Empatica's files start with a row of Unix times and a row of rates. Returns 0 for any other rows.
double rate_below_start(const std::vector<Row>& rows) {
  const auto repeated = [&](size_t index) {
    const std::vector<std::string>& cells = rows[index].cells;
    const bool is_one_value = !cells.empty() && std::ranges::count(cells, cells[0]) == std::ssize(cells);
    return is_one_value ? parse_number(cells[0]).value_or(0) : 0;
  };
  return rows.size() > 2 && repeated(0) > 1e9 && repeated(0) < 4e9 && repeated(1) > 0 && repeated(1) <= 1e4
             ? repeated(1)
             : 0;
}

}  // namespace

bool holds_no_value(std::string_view cell) {
  return cell.empty() || std::isnan(parse_number(cell).value_or(0));
}

Layout find_layout(std::string_view text, const std::vector<std::string>& given_names) {
  Layout layout;
  if (given_names.empty())
    layout.dialect = rows_end_in_semicolons(text) ? Dialect{',', true} : Dialect{find_separator(text)};
  std::vector<Row> rows = first_rows(text, layout.dialect);
  if (rows.empty()) return layout;
  layout.stated_hz = rate_below_start(rows);
  if (layout.stated_hz > 0) rows.erase(rows.begin(), rows.begin() + 2);
  const auto [width, numbers] = usual_shape(rows);
  layout.width = width;
  if (layout.dialect.separator == '\t' || layout.dialect.separator == ' ')
    split_header_at_spaces(rows, width);

  // Of the text rows above the first data row, the header is the one with the most names, unlike a title or a
  // row of units. In a table of words alone, the header is the first row.
  size_t most_names = (width + 1) / 2;
  for (const Row& row : rows) {
    const bool is_whole = row.width() == width && row.numbers >= numbers;
    const bool has_values = row.numbers > 0 || std::ranges::any_of(row.cells, is_value);
    if (is_whole && has_values) break;
    if (has_values) continue;
    if (numbers > 0 && layout.header_line + 1 == row.line && !layout.header.empty() &&
        std::ranges::all_of(row.cells, is_unit)) {
      layout.units = row.cells;
      continue;
    }
    std::set<std::string> names(row.cells.begin(), row.cells.end());
    names.erase("");
    const size_t name_count = std::min<size_t>(names.size(), width);
    if (name_count >= most_names && (row.width() > 1 || width == 1)) {
      most_names = name_count;
      layout.header = without_comment_mark(row.cells, width);
      layout.header_line = row.line;
      layout.units.clear();
    }
    if (is_whole) break;
  }

  if (!given_names.empty()) {
    layout.header = given_names;
    layout.width = static_cast<int>(given_names.size());
    const auto first = std::ranges::find(rows, layout.width, &Row::numbers);
    layout.header_line = layout.first_line = first == rows.end() ? 1 : first->line;
  } else if (layout.header.empty()) {
    const auto is_data = [&](const Row& row) {
      return row.width() == layout.width || row.numbers == row.width();
    };
    layout.first_line = std::ranges::find_if(rows, is_data)->line;
  } else {
    layout.first_line = layout.header_line + (layout.units.empty() ? 1 : 2);
    layout.width = static_cast<int>(layout.header.size());
  }
  layout.holds_words = columns_of(is_word, rows, layout);
  layout.holds_times = columns_of(is_time, rows, layout);
  layout.holds_dates = columns_of(is_date, rows, layout);
  for (int column = 0; column < layout.width; ++column) {
    if (layout.holds_times[column] && holds_durations(rows, layout, column))
      layout.holds_times[column] = false;
    layout.starts_ticking.push_back(starts_ticking(rows, layout, column));
    layout.starts_empty.push_back(std::ranges::all_of(rows, [&](const Row& row) {
      return !has_cell(row, layout, column) || holds_no_value(row.cells[column]);
    }));
  }
  if (layout.stated_hz == 0)
    layout.stated_hz = rate_in_titles(
        text, (layout.header.empty() || !given_names.empty() ? layout.first_line : layout.header_line) - 1);
  return layout;
}

}  // namespace motesmith
