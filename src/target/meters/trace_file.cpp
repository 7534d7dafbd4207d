#include "target/meters/trace_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/statistics.h"
#include "base/text.h"
#include "data/text/names.h"
#include "data/text/timestamps.h"
#include "target/meters/trace_columns.h"

namespace motesmith {
namespace {

constexpr double kMostPlausibleVolts = 60, kMostPlausibleWatts = 1e4;
// These bounds lie halfway between a jittery step and one with a sample missing.
constexpr double kLongestWholeStep = 1.75, kShortestWholeStep = 0.25;

// A cell that holds no value is NaN.
struct TraceRow {
  double time_s = 0, watts = 0, marker = 0;
  int line = 0;
};

class TraceReader {
 public:
  TraceReader(const fs::path& path, const TraceFormat& format)
      : format_(format), table_(path), columns_(find_trace_columns(table_, format)) {}

  std::vector<TraceRow> rows() {
    std::vector<TraceRow> rows;
    while (table_.next()) {
      if (table_.repeats_header()) continue;
      if (const std::optional<std::string> misfit = table_.width_mismatch()) {
        const std::string place = table_.place();
        // A recorder that is stopped may leave half a line.
        if (table_.next()) throw InputError(place, *misfit, "Correct or remove the line.");
        break;
      }
      rows.push_back({columns_.time ? seconds(*columns_.time) : 0, watts(), marker(), table_.line()});
    }
    return rows;
  }

 private:
  double value(int column) {
    if (const std::optional<double> number = table_.number(column)) return *number;
    const std::string cell = lower_case(table_.cell(column));
    // Nordic's app writes - for an input with no data, and X for one that was both high and low.
    if (cell.empty() || cell == "-" || cell == "x" || cell == "n/a" || cell == "#n/a" || parse_number(cell))
      return NAN;
    throw InputError(table_.place(), in_quotes(table_.cell(column)) + " is not a number",
                     "Correct or remove the line. Units belong in the header.");
  }

  double seconds(const TraceColumn& time) {
    const std::string_view cell = table_.cell(time.index);
    if (const std::optional<double> clock_s = parse_number(cell) ? std::nullopt : parse_timestamp(cell))
      return *clock_s;
    const double number = value(time.index);
    if (time.scale > 0) return number * time.scale;
    throw InputError(table_.header_place(),
                     fmt::format("the times do not say whether they are in {}", kTraceTimeUnits),
                     "Give " + trace_setting(format_, "time_unit") + ".");
  }

  double watts() {
    const double volts = columns_.voltage ? value(columns_.voltage->index) * columns_.voltage->scale
                                          : format_.volts.value_or(0);
    if (volts > kMostPlausibleVolts) {
      throw InputError(
          table_.place(), fmt::format("a supply of {} V", volts),
          fmt::format("Give {} in volts, or put the unit in the name of the voltage's column, such as (mV).",
                      trace_setting(format_, "volts")));
    }
    // Scopes write 9.9e37 for a reading beyond their range.
    const double watts = volts * value(columns_.current.index) * columns_.current.scale;
    return std::abs(watts) < kMostPlausibleWatts ? watts : NAN;
  }

  double marker() {
    const std::string cell = lower_case(table_.cell(columns_.marker));
    if (columns_.marker_digit) return digit_of(cell, *columns_.marker_digit);
    if (cell == "true" || cell == "high") return 1;
    if (cell == "false" || cell == "low") return 0;
    return value(columns_.marker);
  }

  double digit_of(std::string cell, int input) const {
    constexpr size_t kInputs = 8;
    if (cell.empty()) return NAN;
    if (cell.size() > kInputs || cell.find_first_not_of("01x-") != std::string::npos) {
      throw InputError(table_.place(), in_quotes(cell) + " is not the eight digits of D0-D7",
                       "Export the trace again, without passing it through a spreadsheet.");
    }
    // A spreadsheet drops the leading zeros.
    cell.insert(0, kInputs - cell.size(), '0');
    return cell[input] == '1' ? 1.0 : cell[input] == '0' ? 0.0 : NAN;
  }

  const TraceFormat& format_;
  Table table_;
  TraceColumns columns_;
};

// The marker may be a scope's noisy voltage, so it has hysteresis. It must cross two thirds of its swing to
// change.
std::vector<PowerSample> samples_of_rows(const std::vector<TraceRow>& rows) {
  double low = INFINITY, high = -INFINITY;
  for (const TraceRow& row : rows) {
    low = std::fmin(low, row.marker);
    high = std::fmax(high, row.marker);
  }
  const double third = (high - low) / 3;
  std::vector<PowerSample> samples;
  samples.reserve(rows.size());
  bool marked = false;
  for (const TraceRow& row : rows) {
    marked = marked ? !(row.marker < low + third) : row.marker > high - third;
    const bool lost = std::isnan(row.time_s + row.watts + row.marker);
    samples.push_back({lost ? 0 : static_cast<float>(row.watts), marked, lost});
  }
  return samples;
}

// Finds the step from the rows' times, and marks where rows are missing.
void time_trace(PowerTrace& trace, const std::vector<TraceRow>& rows, const fs::path& path,
                const TraceFormat& format) {
  const std::string remedy = fmt::format("Export one recording, in order and with more digits, or give {}.",
                                         trace_setting(format, "rate_hz"));
  const auto step_to = [&](size_t row) { return rows[row].time_s - rows[row - 1].time_s; };
  std::vector<double> steps;
  for (size_t row = 1; row < rows.size(); ++row) {
    if (std::isfinite(step_to(row))) steps.push_back(step_to(row));
  }
  if (steps.empty()) throw InputError(path.string(), "the rows have no times", remedy);
  const double usual_s = median(steps, Middle::lower);

  double total_s = 0, whole_steps = 0;
  for (size_t row = 1; row < rows.size(); ++row) {
    const double step_s = step_to(row);
    if (step_s <= std::max(0.0, kShortestWholeStep * usual_s)) {
      throw InputError(fmt::format("{}:{}", path.string(), rows[row].line),
                       "the time does not advance evenly", remedy);
    }
    if (step_s <= kLongestWholeStep * usual_s) {
      total_s += step_s;
      ++whole_steps;
    } else {
      trace.samples[row - 1].lost = trace.samples[row].lost = true;
    }
  }
  // The mean is used, because rounded times would bias the median.
  trace.step_s = total_s / whole_steps;
}

}  // namespace

PowerTrace read_trace_file(const fs::path& path, const TraceFormat& format) {
  check_trace_format(format, [&](const std::string& key) { return trace_setting(format, key); });
  const std::vector<TraceRow> rows = TraceReader(path, format).rows();
  if (rows.size() < 2) throw InputError(path.string(), "the trace has no samples", "Record it again.");
  PowerTrace trace{.samples = samples_of_rows(rows)};
  if (format.rate_hz) {
    trace.step_s = 1 / *format.rate_hz;
  } else {
    time_trace(trace, rows, path, format);
  }
  return trace;
}

MeteredEnergy measure_trace_file(const fs::path& path, const TraceFormat& format) {
  EnergyAnalysis analysis(path.string());
  analysis.add(read_trace_file(path, format), std::nullopt);
  return analysis.result();
}

}  // namespace motesmith
