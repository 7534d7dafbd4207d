// This reads a MATLAB file as a table, whose columns are those of its longest variables.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "data/formats/matlab_file.h"
#include "data/formats/matrix_series.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// A variable with fewer rows is a setting, such as a calibration, and no signal.
constexpr size_t kFewestSignalRows = 16;

size_t rows_of(const MatlabVariable& variable) { return std::ranges::max(variable.shape); }

bool is_table(const MatlabVariable& variable) {
  return variable.values.size() > 1 && variable.shape.size() == 2;
}

// A structure that holds everything, and a take's number as in X097_DE_time, differ from file to file.
void drop_shared_prefix(std::vector<MatlabVariable>& variables) {
  const auto first = std::ranges::find_if(variables, is_table);
  const size_t end = first->name.find_first_of("._");
  if (end == std::string::npos) return;
  const std::string prefix = first->name.substr(0, end + 1);
  const auto has_prefix = [&](const MatlabVariable& variable) { return variable.name.starts_with(prefix); };
  const auto digits =
      std::ranges::count_if(prefix, [](char letter) { return letter >= '0' && letter <= '9'; });
  if ((!prefix.ends_with('.') && digits < 2) ||
      !std::ranges::all_of(
          variables, [&](const MatlabVariable& other) { return !is_table(other) || has_prefix(other); }))
    return;
  for (MatlabVariable& variable : variables) variable.name.erase(0, has_prefix(variable) ? prefix.size() : 0);
}

bool states_rate(const MatlabVariable& variable) {
  static const std::set<std::string> names{"fs",     "sr",         "srate",        "rate",
                                           "ratehz", "samplerate", "samplingrate", "samplingfrequency"};
  std::string name = lower_case(variable.name.substr(variable.name.rfind('.') + 1));
  std::erase(name, '_');
  return variable.values.size() == 1 && variable.values[0] > 1e-6 && variable.values[0] < 1e9 &&
         names.contains(name);
}

// Machine learning's X and y are a table and its labels. Beside x and z, y is an axis.
void name_labels(std::vector<MatlabVariable>& variables) {
  const bool has_features = std::ranges::any_of(variables, [](const MatlabVariable& variable) {
    return lower_case(variable.name) == "x" && is_table(variable) &&
           variable.values.size() > rows_of(variable);
  });
  for (MatlabVariable& variable : variables) {
    const std::string name = lower_case(variable.name);
    if ((name == "labels" || (name == "y" && has_features)) && is_table(variable) &&
        variable.values.size() == rows_of(variable))
      variable.name = "label";
  }
}

std::vector<std::string> column_names(const MatlabVariable& variable) {
  const size_t width = variable.values.size() / rows_of(variable);
  return width == 1 ? std::vector{variable.name} : numbered_names(variable.name, static_cast<int>(width));
}

bool is_wanted(const MatlabVariable& variable, const ReadRequest& request) {
  const std::string prefix = request.file.sensor.empty() ? "" : request.file.sensor + "_";
  return request.wanted_channels().empty() || !request.options.columns.empty() ||
         std::ranges::any_of(column_names(variable), [&](const std::string& name) {
           return find_name(request.wanted_channels(), prefix + name).has_value();
         });
}

// Returns the length of the signals. Those of two lengths were not sampled together.
size_t signal_rows(const std::vector<MatlabVariable>& variables, const ReadRequest& request) {
  const MatlabVariable* longest = nullptr;
  const auto rank = [&](const MatlabVariable& variable) {
    return std::pair(is_wanted(variable, request), rows_of(variable));
  };
  for (const MatlabVariable& variable : variables) {
    if (is_table(variable) && (!longest || rank(variable) > rank(*longest))) longest = &variable;
  }
  for (const MatlabVariable& variable : variables) {
    if (!is_table(variable) || !is_wanted(variable, request) || rows_of(variable) < kFewestSignalRows ||
        rows_of(variable) == rows_of(*longest))
      continue;
    throw InputError(request.file.path.string(),
                     fmt::format("{} has {} rows, but {} has {}", in_quotes(variable.name), rows_of(variable),
                                 in_quotes(longest->name), rows_of(*longest)),
                     fmt::format("Choose signals of one length in data.channels, as in [{}].",
                                 in_quotes(column_names(*longest)[0])));
  }
  return rows_of(*longest);
}

}  // namespace

Series read_matlab_series(const ReadRequest& request) {
  std::vector<MatlabVariable> variables = read_matlab_file(request.file.path);
  const auto has_more_axes = [](const MatlabVariable& variable) {
    return variable.shape.size() > 2 && variable.values.size() > kFewestSignalRows;
  };
  if (std::ranges::none_of(variables, is_table) || std::ranges::any_of(variables, has_more_axes)) {
    throw InputError(
        request.file.path.string(), "its data is not in vectors and matrices of real numbers",
        R"(Convert it. In Python: numpy.save("take.npy", scipy.io.loadmat("take.mat")["NAME"]))");
  }
  drop_shared_prefix(variables);
  if (request.options.targets.empty()) name_labels(variables);
  const size_t rows = signal_rows(variables, request);

  struct Column {
    const double* first;
    size_t step;
  };
  std::vector<Column> columns;
  NumberMatrix matrix{.rows = static_cast<int>(rows)};
  std::vector<Skipped> skipped;
  double rate_hz = 0;
  for (const MatlabVariable& variable : variables) {
    if (states_rate(variable)) {
      rate_hz = variable.values[0];
    } else if (!is_table(variable) || rows_of(variable) != rows) {
      skipped.push_back({variable.name, variable.values.empty() ? "holds no real numbers"
                                                                : "is not as long as the signals"});
    } else {
      const bool runs_down = variable.shape[0] == rows;
      const double* first = variable.values.data();
      for (const std::string& name : column_names(variable)) {
        matrix.names.push_back(name);
        columns.push_back({first, runs_down ? 1 : variable.shape[0]});
        first += runs_down ? rows : 1;
      }
    }
  }
  matrix.at = [&](size_t index) {
    const Column& column = columns[index % columns.size()];
    return column.first[index / columns.size() * column.step];
  };
  Series series = series_from_matrix(matrix, request);
  std::ranges::copy(skipped, std::back_inserter(series.skipped_columns));
  if (series.clock.rate_hz == 0 && rate_hz > 0 && request.options.rate_hz == 0)
    series.set_even_clock(rate_hz);
  return series;
}

}  // namespace motesmith
