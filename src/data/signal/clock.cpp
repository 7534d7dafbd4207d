#include "data/signal/clock.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "base/error.h"
#include "data/detect/columns.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// The spacing of a time column's values, in the column's own unit.
struct Pace {
  double step = 0;
  double longest_step = 0;  // A longer step is a pause.
};

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// Returns the mean time per row where many rows share each timestamp. The first and the last timestamp are
// left out, since they may have only some of their rows. Returns 0 if there are no others.
double step_between_ticks(std::span<const double> times, double longest) {
  double total = 0, rows = 0;
  size_t tick = 0;
  for (size_t row = 1; row < times.size(); ++row) {
    const double step = times[row] - times[row - 1];
    if (step == 0) continue;
    const bool is_tick = step > 0 && step <= longest;
    if (is_tick && tick > 0) {
      total += step;
      rows += static_cast<double>(row - tick);
    }
    tick = is_tick ? row : 0;
  }
  return rows > 0 ? total / rows : 0;
}

Pace measure_pace(std::span<const double> times) {
  std::vector<double> steps;
  steps.reserve(times.size());
  for (size_t row = 1; row < times.size(); ++row) {
    if (times[row] >= times[row - 1]) steps.push_back(times[row] - times[row - 1]);
  }
  if (!std::ranges::is_sorted(steps)) std::ranges::sort(steps);
  const auto advancing = std::ranges::upper_bound(steps, 0.0);
  if (advancing == steps.end()) return {};
  // Radio loggers deliver rows in bursts, so a pause is judged against the longer steps and not the median.
  const double longest = 5 * advancing[(steps.end() - advancing - 1) * 9 / 10];
  steps.erase(std::ranges::upper_bound(steps, longest), steps.end());

  // A steady logger's rate comes from its typical steps, whatever it dropped. A bursty logger's comes from
  // the mean step.
  const double median = steps[steps.size() / 2];
  if (const double step = median == 0 ? step_between_ticks(times, longest) : 0; step > 0)
    return {step, longest};
  const std::span<const double> usual(std::ranges::lower_bound(steps, 0.6 * median),
                                      std::ranges::upper_bound(steps, 1.6 * median));
  const bool is_steady = median > 0 && usual.size() * 10 >= steps.size() * 9;
  return {mean(is_steady ? usual : steps), longest};
}

struct TimeUnit {
  double seconds;
  std::string_view guessed_as;  // It is empty unless the unit is a guess.
};

[[noreturn]] void refuse_unit(const std::string& heading, double step, const std::string& place) {
  throw InputError(
      place, fmt::format("{} rises by {:.4g} a row, which does not show its unit", in_quotes(heading), step),
      R"(Set data.time_unit to "s", "ms", "us", "ns" or "days", or put the unit in the header, as in time_ms.)");
}

constexpr double kSerialDateOf1970 = 25569;

// True for a spreadsheet's date from 2000 to 2099, with a step that a person would choose for a logger.
bool is_serial_date(double first, double step) {
  const double step_s = step * kSecondsInDay;
  const auto is_step = [&](double usual_s) { return std::abs(step_s / usual_s - 1) < 1e-3; };
  return first >= 36526 && first < 73051 &&
         (step_s < 0.6 ||
          std::ranges::any_of(std::array{1, 2, 5, 10, 15, 20, 30, 60, 120, 300, 600, 900, 1800, 3600},
                              is_step));
}

TimeUnit infer_unit(const std::string& heading, double first, double step, double expected_hz,
                    const std::string& place) {
  const ColumnName parsed = parse_column_name(heading);
  if (parsed.unit_s > 0) return {parsed.unit_s};
  constexpr std::array<std::string_view, 4> kUnits{"s", "ms", "us", "ns"};
  const auto gives_rate = [&](std::string_view unit, double low_hz, double high_hz) {
    const double rate_hz = 1 / (step * seconds_in(unit));
    return rate_hz > low_hz && rate_hz < high_hz;
  };
  for (const std::string_view unit : kUnits) {
    if (gives_rate(unit, expected_hz / 5, expected_hz * 5)) return {seconds_in(unit)};
    // A Unix time from 2001 to 2096 shows its unit. The rate distinguishes it from an uptime in microseconds
    // of the same size.
    const double epoch_s = first * seconds_in(unit);
    if (!(epoch_s > 1e9 && epoch_s < 4e9 && gives_rate(unit, 0.015, 1e5))) continue;
    // Android counts its uptime in nanoseconds, which after twelve days look like this.
    if (unit == "us" && expected_hz == 0 && gives_rate("ns", 4.9, 900)) refuse_unit(heading, step, place);
    return {seconds_in(unit)};
  }
  if (is_serial_date(first, step)) {
    // Seconds since midnight look the same.
    if (gives_rate("s", 0, 1e5)) refuse_unit(heading, step, place);
    return {kSecondsInDay, "days"};
  }
  // Edge Impulse's column is in milliseconds.
  if (parsed.word == "timestamp" && gives_rate("ms", 0.9, 1100)) return {1e-3};
  if (step < 0.05) return {1};
  if (step == 1 && expected_hz > 0) return {1 / expected_hz};  // The column counts samples.
  // Units are a thousand apart, so at most one gives a rate that is usual for a motion sensor.
  for (const std::string_view unit : kUnits) {
    if (gives_rate(unit, 4.9, 900)) return {seconds_in(unit), unit};
  }
  refuse_unit(heading, step, place);
}

}  // namespace

SampleClock read_clock(const TimeColumn& column, const DataOptions& options, double expected_hz,
                       const std::string& place) {
  const std::vector<double>& times = column.times;
  const Pace pace = measure_pace(times);
  if (pace.step == 0) return {};
  const double first = *std::ranges::find_if(times, [](double time) { return !std::isnan(time); });
  const std::string stated = column.in_seconds ? "s" : options.time_unit;
  const TimeUnit unit = stated.empty()
                            ? infer_unit(column.heading, column.origin + first, pace.step, expected_hz, place)
                            : TimeUnit{stated == "days" ? kSecondsInDay : seconds_in(stated)};
  // Spreadsheets count their days from 30 December 1899.
  const double epoch = unit.seconds == kSecondsInDay && first > kSerialDateOf1970 ? kSerialDateOf1970 : 0;
  SampleClock clock{.origin_s = (column.origin + first - epoch) * unit.seconds,
                    .rate_hz = 1 / (pace.step * unit.seconds)};
  if (!(clock.rate_hz > 1e-9 && clock.rate_hz < 1e12)) {
    throw InputError(
        place, fmt::format("{} gives a rate of {:.3g} Hz", in_quotes(column.heading), clock.rate_hz),
        "Check data.time_unit. To ignore the column, set data.rate_hz and data.max_gap = \"none\".");
  }
  clock.column = {.name = column.heading};
  if (!column.in_seconds) {
    clock.column.unit_s = unit.seconds;
    clock.column.needs_unit_setting = !stated.empty() || !unit.guessed_as.empty();
  }
  if (!unit.guessed_as.empty()) {
    clock.assumption =
        fmt::format("the column {} has no unit and was read as {}; if that is wrong, set data.time_unit",
                    in_quotes(column.heading), unit.guessed_as);
  }

  // The margin keeps a step of exactly max_gap from being a break by rounding.
  const double longest =
      options.max_gap_s > 0 ? options.max_gap_s / unit.seconds + pace.step / 1000 : pace.longest_step;
  double origin = first, previous = first;
  clock.elapsed_s.reserve(times.size());
  for (int row = 0; row < std::ssize(times); ++row) {
    const double time = std::isnan(times[row]) ? previous : times[row];
    if (time < previous || time - previous > longest) clock.breaks.push_back(row);
    if (time < previous) {
      clock.restarts = true;
      origin += time - previous - pace.step;
    }
    clock.elapsed_s.push_back((time - origin) * unit.seconds);
    previous = time;
  }
  return clock;
}

double typical_step(std::span<const double> times) {
  // Steps that differ only by rounding need no sorting.
  const double even =
      times.size() > 1 ? (times.back() - times[0]) / static_cast<double>(times.size() - 1) : 0;
  const auto is_uneven = [&](double time, double next) {
    return !(std::abs(next - time - even) < 1e-3 * even);
  };
  return std::ranges::adjacent_find(times, is_uneven) == times.end() ? even : measure_pace(times).step;
}

bool rates_differ(double a_hz, double b_hz) {
  return a_hz > 0 && b_hz > 0 && std::max(a_hz, b_hz) > 1.1 * std::min(a_hz, b_hz);
}

}  // namespace motesmith
