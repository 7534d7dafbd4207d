#include "data/formats/matrix_series.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "data/detect/columns.h"
#include "data/detect/lost_signs.h"
#include "data/text/names.h"
#include "data/text/numbers.h"

namespace motesmith {
namespace {

std::vector<std::string> matrix_names(const NumberMatrix& matrix, const ReadRequest& request) {
  const int width = static_cast<int>(matrix.names.size());
  std::vector<std::string> given = given_columns(request.options, width);
  if (given.empty()) return matrix.names;
  if (std::ssize(given) != width) {
    throw InputError(request.file.path.string(),
                     fmt::format("{}, but data.columns names {}", counted(width, "column"), given.size()),
                     "Name every column, with \"_\" for one to skip.");
  }
  return given;
}

}  // namespace

Series series_from_matrix(const NumberMatrix& matrix, const ReadRequest& request) {
  Series series{.place = request.file.path.string(), .example_rows = matrix.example_rows};
  const std::vector<std::string> names = matrix_names(matrix, request);
  const Columns columns = assign_columns(names, request, series.place);
  series.name_columns(columns);
  series.rows.resize(matrix.rows);
  series.samples.reserve(series.rows.size() * columns.channels.size());

  std::vector<double> times;
  for (int row = 0; row < matrix.rows; ++row) {
    const auto number = [&](int column, bool can_fill = false, double offset = 0, double signed_range = 0) {
      const double value = with_sign(matrix.at(row * names.size() + column), signed_range) - offset;
      if (fits_a_float(value)) return value;
      series.reject_row(
          request.options, matrix.place_of ? matrix.place_of(row) : series.row_place(row),
          fmt::format("{} in column {} is not a usable number", value, in_quotes(names[column])),
          "Correct or remove it");
      series.rows[row].bad |= !can_fill;
      return can_fill ? NAN : 0.0;
    };
    const auto word = [&](const std::optional<int>& column) -> std::string {
      if (!column) return "";
      if (!matrix.word_at) return fmt::format("{}", number(*column));
      return checked_name(matrix.word_at(row * names.size() + *column), series.place);
    };
    for (size_t channel = 0; channel < columns.channels.size(); ++channel) {
      series.samples.push_back(
          static_cast<float>(number(columns.channels[channel], request.options.fills_missing,
                                    columns.offsets[channel], columns.signed_ranges[channel])));
    }
    for (size_t target = 0; target < columns.targets.size(); ++target)
      series.targets.push_back(
          static_cast<float>(number(columns.targets[target], false, columns.target_offsets[target])));
    if (columns.label || columns.group)
      series.annotate(row, row + 1, word(columns.label), word(columns.group));
    if (columns.time) times.push_back(number(*columns.time));
    if (columns.time && series.rows[row].bad) times.back() = NAN;
  }
  if (series.spans.empty()) series.spans = {{0, matrix.rows}};
  if (columns.time) {
    series.set_times({names[*columns.time], std::move(times), matrix.times_are_seconds}, request.options,
                     request.expected_hz(), series.place);
  }
  return series;
}

std::vector<std::string> numbered_names(const std::string& word, int count) {
  std::vector<std::string> names;
  for (int number = 1; number <= count; ++number) names.push_back(fmt::format("{}_{}", word, number));
  return names;
}

}  // namespace motesmith
