// This reads a table that has a whole window in each row, as the TinyML tutorials' sketches print them.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "data/formats/matrix_series.h"
#include "data/formats/table.h"
#include "data/split/split_names.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

std::string without_numbers(std::string name) {
  std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
  name.erase(name.find_last_not_of(" _-.[]") + 1);
  return name.erase(0, name.find_first_not_of(" _-."));
}

// Says which of a row's values is each channel's at each moment.
struct WindowLayout {
  int rows, channels;
  bool has_channels_first;

  int index(int row, int channel) const {
    return has_channels_first ? channel * rows + row : row * channels + channel;
  }

  // Returns a name for each channel, or nothing unless the headings differ in just their numbers along time.
  std::vector<std::string> names_in(const std::vector<std::string>& headings) const {
    std::vector<std::string> names;
    for (int channel = 0; channel < channels; ++channel) {
      const std::string name = without_numbers(headings[index(0, channel)]);
      if (name.empty() || std::ranges::count(names, name) > 0) return {};
      for (int row = 1; row < rows; ++row) {
        if (without_numbers(headings[index(row, channel)]) != name) return {};
      }
      names.push_back(name);
    }
    return names;
  }
};

}  // namespace

std::optional<Series> read_window_rows(const ReadRequest& request) {
  if (request.options.shape.size() != 2) return std::nullopt;
  DataOptions options = request.options;
  Table table(request.file.path);
  std::vector<std::string> headings =
      table.column_names(given_columns(options, table.width()), "data.columns");
  if (headings.empty()) headings = numbered_names("column", table.width());
  options.columns.clear();

  std::vector<int> values, others;  // The others hold a label, a group or targets.
  std::vector<std::string> value_headings;
  std::vector<Skipped> skipped;
  const std::optional<int> split = find_split_column(table, request.options);
  for (int column = 0; column < table.width(); ++column) {
    const std::string& name = headings[column];
    if (is_target(name, options) || find_label_column({name}) || find_group_column({name})) {
      others.push_back(column);
    } else if (is_channel(name) && !table.holds_words(column)) {
      values.push_back(column);
      value_headings.push_back(name);
    } else if (column != split) {
      skipped.push_back({name, is_channel(name) ? kHoldsWords : "is no part of a window"});
    }
  }
  WindowLayout layout{options.shape[0], options.shape[1], options.channel_axis == ChannelAxis::first};
  if (std::ssize(values) != int64_t{layout.rows} * layout.channels) {
    if (request.expected) return std::nullopt;
    throw InputError(table.header_place(),
                     fmt::format("{} of values, but data.shape needs {} x {}",
                                 counted(std::ssize(values), "column"), layout.rows, layout.channels),
                     "If each row is a window, skip its other columns with \"_\" in data.columns. If each "
                     "row is one moment, remove data.shape.");
  }
  if (options.channel_axis == ChannelAxis::unstated)
    layout.has_channels_first =
        !WindowLayout{layout.rows, layout.channels, true}.names_in(value_headings).empty();
  std::vector<std::string> names = layout.names_in(value_headings);
  const bool is_guess = names.empty() && layout.channels > 1 && options.channel_axis == ChannelAxis::unstated;
  if (names.empty()) names = numbered_names("column", layout.channels);
  for (const int column : others) names.push_back(headings[column]);

  std::vector<double> numbers;
  std::vector<std::string> words, places;
  std::vector<bool> tests;
  while (table.next()) {
    if (table.repeats_header()) continue;
    if (const auto cause = table.width_mismatch())
      throw InputError(table.place(), *cause, "Correct or remove the line.");
    for (const int column : values) numbers.push_back(table.number(column).value_or(NAN));
    for (const int column : others) words.emplace_back(table.cell(column));
    places.push_back(table.place());
    tests.push_back(split && parse_split_name(table.cell(*split)) == Split::test);
  }
  if (places.empty()) throw InputError(request.file.path.string(), "no rows of numbers", "Remove the file.");
  const size_t width = names.size(), in_window = width * layout.rows;
  const auto word_at = [&](size_t index) {
    return words[index / in_window * others.size() + index % width - layout.channels];
  };
  const auto at = [&](size_t index) {
    const auto column = static_cast<int>(index % width), row = static_cast<int>(index % in_window / width);
    return column < layout.channels ? numbers[index / in_window * values.size() + layout.index(row, column)]
                                    : parse_number(word_at(index)).value_or(NAN);
  };
  Series series = series_from_matrix(
      {.rows = static_cast<int>(places.size()) * layout.rows,
       .names = names,
       .at = at,
       .example_rows = layout.rows,
       .word_at =
           [&](size_t index) {
             return index % width < 1U * layout.channels ? fmt::format("{}", at(index)) : word_at(index);
           },
       .place_of = [&](int row) { return places[row / layout.rows]; }},
      {request.file, options, request.plan, request.expected});
  for (int row = 0; row < series.row_count(); ++row) series.rows[row].is_test = tests[row / layout.rows];
  std::ranges::copy(skipped, std::back_inserter(series.skipped_columns));
  if (is_guess)
    series.warnings.emplace_back(
        "each row was read as one moment's channels after another; if it has each channel's moments "
        "together, set data.channel_axis = \"first\"");
  return series;
}

}  // namespace motesmith
