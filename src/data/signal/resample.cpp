#include "data/signal/resample.h"

#include <fmt/core.h>
#include <samplerate.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.h"

namespace motesmith {
namespace {

// This is libsamplerate's limit, in either direction.
constexpr double kLargestRatio = 256;
constexpr double kMostResampledValues = 1e9;

// A new row, which lies `share` of the way from an old one to the next.
struct Moment {
  double elapsed_s = 0;
  int row = 0;
  double share = 0;
  RowState state;
};

struct Run {
  int first = 0, end = 0;
};

// Splits the series into runs. A run lies in one example, has no break, and is all good or all bad.
std::vector<Run> runs_of(const Series& series) {
  std::vector<Run> runs;
  for (int row = 0; row < series.row_count(); ++row) {
    const RowState state = series.rows[row];
    const bool starts_example = series.example_rows > 0 && row % series.example_rows == 0;
    if (row == 0 || starts_example || state.follows_break || state.bad != series.rows[row - 1].bad ||
        state.is_test != series.rows[row - 1].is_test)
      runs.push_back({row, row});
    ++runs.back().end;
  }
  return runs;
}

struct Steps {
  int all = 0, brief = 0, timeless = 0, copies = 0, long_ones = 0;

  // A logger that polls faster than its sensor writes the same row again.
  bool repeat_rows() const { return 2 * copies > timeless; }
};

bool is_brief(double step_s, double rate_hz) { return step_s * rate_hz < 0.25; }

Steps count_steps(const Series& series) {
  Steps steps;
  const std::vector<double>& times = series.clock.elapsed_s;
  const size_t width = series.channels.size();
  for (const Run run : runs_of(series)) {
    for (int row = run.first + 1; row < run.end && !series.rows[row].bad; ++row) {
      const double step_s = times[row] - times[row - 1];
      const float* now = series.samples.data() + row * width;
      ++steps.all;
      steps.brief += is_brief(step_s, series.clock.rate_hz);
      steps.long_ones += step_s * series.clock.rate_hz > 1.75;
      steps.timeless += step_s == 0;
      steps.copies += step_s == 0 && std::equal(now, now + width, now - width);
    }
  }
  return steps;
}

// Estimates when each row was sampled. Rows that arrived together, or share a coarse timestamp, are spread
// over the time until the next arrival.
std::vector<double> sampling_times(const Series& series) {
  std::vector<double> times = series.clock.elapsed_s;
  const Steps steps = count_steps(series);
  if (steps.brief == 0 || steps.repeat_rows()) return times;
  const double usual_s = 1 / series.clock.rate_hz;
  for (const Run run : runs_of(series)) {
    for (int first = run.first, end = 0; first < run.end; first = end) {
      for (end = first + 1; end < run.end && is_brief(times[end] - times[end - 1], series.clock.rate_hz);)
        ++end;
      double step_s = end < run.end ? (times[end] - times[first]) / (end - first) : usual_s;
      // A recording may begin late in its first stamp's interval.
      if (first == run.first && end < run.end && end > first + 1 && step_s > usual_s) {
        step_s = usual_s;
        times[first] = times[end] - (end - first) * step_s;
      }
      for (int row = first + 1; row < end; ++row) times[row] = times[first] + (row - first) * step_s;
    }
  }
  return times;
}

// A time outside the run gets the run's first or last row.
Moment moment_at(double time_s, const std::vector<double>& times, Run run) {
  const auto first = times.begin() + run.first, end = times.begin() + run.end;
  const auto after = std::upper_bound(first + 1, end, time_s);
  const double share = after == end || time_s <= after[-1] ? 0 : (time_s - after[-1]) / (*after - after[-1]);
  return {time_s, static_cast<int>(after - times.begin()) - 1, share};
}

// Moves a moment back to the last reading. A forecast must not see values that were made from later ones.
Moment held(Moment moment) {
  moment.row += moment.share > 0.999 ? 1 : 0;
  moment.share = 0;
  return moment;
}

float value_at(const Series& series, const Moment& moment, size_t channel) {
  const size_t width = series.channels.size(), at = moment.row * width + channel;
  const double from = series.samples[at];
  return static_cast<float>(moment.share == 0 ? from
                                              : from + moment.share * (series.samples[at + width] - from));
}

// Channels are interpolated. Labels, groups and targets are those of the nearest row.
Series taken_at(const Series& from, const std::vector<Moment>& moments, double rate_hz) {
  Series made = from.without_rows();
  made.clock = {.origin_s = from.clock.origin_s, .rate_hz = rate_hz, .restarts = from.clock.restarts};
  const size_t targets = from.target_names.size();
  auto span = from.spans.begin();
  for (const Moment& moment : moments) {
    const int nearest = moment.row + (moment.share > 0.5 ? 1 : 0);
    for (size_t channel = 0; channel < from.channels.size(); ++channel)
      made.samples.push_back(moment.state.bad ? 0 : value_at(from, moment, channel));
    const auto own = from.targets.begin() + static_cast<ptrdiff_t>(nearest * targets);
    made.targets.insert(made.targets.end(), own, own + static_cast<ptrdiff_t>(targets));
    while (span->end_row <= nearest) ++span;
    made.annotate(made.row_count(), made.row_count() + 1, span->label, span->group);
    made.file_rows.push_back(from.file_rows.empty() ? nearest : from.file_rows[nearest]);
    made.clock.elapsed_s.push_back(moment.elapsed_s);
    made.rows.push_back(moment.state);
  }
  made.rows_in_file = from.file_rows.empty() ? from.row_count() : from.rows_in_file;
  return made;
}

// Resamples with a band-limited sinc filter, assuming silence around the values.
std::vector<float> at_ratio(const std::vector<float>& values, double ratio, size_t count) {
  std::vector<float> converted(count);
  SRC_DATA job{.data_in = values.data(),
               .data_out = converted.data(),
               .input_frames = std::ssize(values),
               .output_frames = std::ssize(converted),
               .src_ratio = ratio};
  ensure(src_simple(&job, SRC_SINC_MEDIUM_QUALITY, 1) == 0, "libsamplerate takes the ratio");
  return converted;
}

// Resamples one channel of a run to `count` values.
std::vector<float> filtered(const Series& series, const std::vector<double>& times, Run run, size_t channel,
                            double rate_hz, size_t count) {
  const double ratio = rate_hz / series.clock.rate_hz;
  std::vector<float> values;
  if (series.medium == Medium::audio) {
    for (int row = run.first; row < run.end; ++row) values.push_back(value_at(series, {.row = row}, channel));
    values = at_ratio(values, ratio, count);
    for (float& value : values) value = std::clamp(value, -1.0F, 32767 / 32768.0F);
    return values;
  }
  // A sensor has an offset, such as gravity, which would ring against silence. So its first and last values
  // are extended.
  constexpr int64_t kMargin = 64;
  const auto finer = static_cast<int64_t>(std::ceil(1 / ratio - 0.05));
  const float offset = value_at(series, {.row = run.first}, channel);
  for (int64_t step = -kMargin * finer; step < (static_cast<int64_t>(count) + kMargin) * finer; ++step) {
    const double time_s =
        times[run.first] + static_cast<double>(step) / (static_cast<double>(finer) * rate_hz);
    values.push_back(value_at(series, moment_at(time_s, times, run), channel) - offset);
  }
  values = at_ratio(values, 1.0 / static_cast<double>(finer), count + kMargin);
  values.erase(values.begin(), values.begin() + kMargin);
  for (float& value : values) value += offset;
  return values;
}

void check_resampling(const Series& series, const DataOptions& options) {
  const std::string place = options.place("data.resample_hz");
  if (series.medium == Medium::image || series.medium == Medium::table)
    throw InputError(place, fmt::format("{} is not a time series", series.place), "Remove this.");
  if (series.clock.rate_hz == 0)
    throw InputError(series.place, "it has no time column to resample it by",
                     "Set data.rate_hz to the rate that it was recorded at.");
  const double ratio = options.resample_hz / series.clock.rate_hz;
  double seconds = 0;
  for (const Run run : runs_of(series))
    seconds += series.clock.elapsed_s[run.end - 1] - series.clock.elapsed_s[run.first];
  const double values = seconds * std::max(options.resample_hz, series.clock.rate_hz) *
                        static_cast<double>(series.channels.size());
  if (ratio > kLargestRatio || ratio < 1 / kLargestRatio || !(values < kMostResampledValues))
    throw InputError(
        place,
        fmt::format("{:g} Hz is too far from the {:.4g} Hz of {}, or gives over a billion values",
                    options.resample_hz, series.clock.rate_hz, series.place),
        "Stay within a factor of 256. If the file's rate is wrong, set data.time_unit.");
  // With few rows, a wild timestamp can pass for a typical step, and nearly all of the grid would be
  // invented.
  if (values > kLargestRatio * static_cast<double>(series.samples.size()))
    throw InputError(
        series.place,
        fmt::format("its {} rows span {:.4g} s, which is too long to fill in by resampling",
                    series.row_count(), seconds),
        "Correct the wrong time stamps, or set data.max_gap to the longest step that is not a pause.");
}

// One long file may hold people who were recorded with different devices.
std::string rates_of_groups(const Series& series) {
  constexpr int kFewestRows = 32;
  std::map<double, std::string> by_rate;
  const auto times = series.clock.elapsed_s.begin();
  for (auto first = series.spans.begin(), last = first; first != series.spans.end(); first = ++last) {
    while (last + 1 != series.spans.end() && last[1].group == first->group) ++last;
    if (first->group.empty() || last->end_row - first->first_row < kFewestRows) continue;
    if (const double step_s = typical_step({times + first->first_row, times + last->end_row}); step_s > 0)
      by_rate[1 / step_s] = first->group;
  }
  if (by_rate.empty() || !rates_differ(by_rate.begin()->first, by_rate.rbegin()->first)) return "";
  return fmt::format("group {} is at {:.3g} Hz, and group {} at {:.3g} Hz", by_rate.begin()->second,
                     by_rate.begin()->first, by_rate.rbegin()->second, by_rate.rbegin()->first);
}

}  // namespace

Series resampled(const Series& series, const DataOptions& options) {
  check_resampling(series, options);
  const double rate_hz = options.resample_hz;
  const bool is_audio = series.medium == Medium::audio;
  if (is_audio && series.clock.rate_hz == rate_hz) return series;
  const std::vector<double> times = sampling_times(series);
  const std::vector<Run> runs = runs_of(series);
  std::vector<Moment> moments;
  std::vector<size_t> ends;
  for (const Run run : runs) {
    // Clips and examples of one length must have one length afterwards too.
    const double count = is_audio || series.example_rows > 0
                             ? std::round((run.end - run.first) * rate_hz / series.clock.rate_hz)
                             : std::floor((times[run.end - 1] - times[run.first]) * rate_hz + 0.01) + 1;
    for (int step = 0; step < std::max(1.0, count); ++step) {
      const Moment moment = moment_at(times[run.first] + step / rate_hz, times, run);
      moments.push_back(options.targets_are_inputs ? held(moment) : moment);
      moments.back().state = {series.rows[run.first].bad, step == 0 && series.example_rows == 0,
                              series.rows[run.first].is_test};
    }
    ends.push_back(moments.size());
  }
  Series made = taken_at(series, moments, rate_hz);
  made.rate_in_file_hz = series.clock.rate_hz;
  if (series.example_rows > 0) made.example_rows = static_cast<int>(ends[0]);
  if (options.targets_are_inputs || (!is_audio && !(series.clock.rate_hz > 1.1 * rate_hz))) return made;
  const size_t width = series.channels.size();
  for (size_t index = 0, row = 0; index < runs.size(); row = ends[index++]) {
    for (size_t channel = 0; channel < width && !made.rows[row].bad; ++channel) {
      const std::vector<float> values =
          filtered(series, times, runs[index], channel, rate_hz, ends[index] - row);
      if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
        throw InputError(series.place, "its values are too large to filter", "Scale them down.");
      for (size_t step = 0; step < values.size(); ++step)
        made.samples[(row + step) * width + channel] = values[step];
    }
  }
  return made;
}

void align_by_time(std::vector<Series>& sensors, bool holds) {
  const Series* fastest = sensors.data();
  for (const Series& sensor : sensors) {
    if (sensor.clock.restarts)
      throw InputError(sensor.place, "its time runs backwards, so the other sensors cannot be matched to it",
                       "Give each recording files of its own.");
    if (sensor.clock.rate_hz > 1.1 * fastest->clock.rate_hz) fastest = &sensor;
  }
  // Labels count from the start of the recording, which is that of its earliest sensor.
  const auto start_s = [](const Series& sensor) { return sensor.clock.origin_s; };
  const double origin_s = start_s(*std::ranges::min_element(sensors, {}, start_s)),
               rate_hz = fastest->clock.rate_hz;
  const auto times_of = [&](const Series& sensor) {
    std::vector<double> times = sampling_times(sensor);
    for (double& time : times) time += start_s(sensor) - origin_s;
    return times;
  };
  const std::vector<double> wanted = times_of(*fastest);
  std::vector<std::vector<Moment>> moments(sensors.size());
  std::vector<char> is_covered(wanted.size(), 1);
  for (size_t index = 0; index < sensors.size(); ++index) {
    const Series& sensor = sensors[index];
    const std::vector<double> times = times_of(sensor);
    const double reach_s = 0.5 / sensor.clock.rate_hz;
    const std::vector<Run> runs = runs_of(sensor);
    auto run = runs.begin();
    for (size_t row = 0; row < wanted.size(); ++row) {
      const auto earlier = run;
      while (run + 1 != runs.end() && wanted[row] > times[run->end - 1] + reach_s) ++run;
      Moment& moment = moments[index].emplace_back(moment_at(wanted[row], times, *run));
      if (holds) moment = held(moment);
      moment.state = {sensor.rows[run->first].bad, run != earlier};
      if (wanted[row] < times[run->first] - reach_s || wanted[row] > times[run->end - 1] + reach_s)
        is_covered[row] = 0;
    }
    if (std::ranges::count(is_covered, 1) == 0)
      throw InputError(sensor.place,
                       fmt::format("its times, from {:.12g} s, miss those of {}, from {:.12g} s",
                                   sensor.clock.origin_s, fastest->place, start_s(*fastest)),
                       "Give the sensors one clock. To join them row for row, set data.rate_hz and "
                       "data.max_gap = \"none\".");
  }
  for (size_t index = 0; index < sensors.size(); ++index) {
    std::vector<Moment> kept;
    for (size_t row = 0; row < wanted.size(); ++row) {
      if (!is_covered[row]) continue;
      kept.push_back(moments[index][row]);
      kept.back().state.follows_break |= row > 0 && !is_covered[row - 1];
    }
    sensors[index] = taken_at(sensors[index], kept, rate_hz);
    sensors[index].clock.origin_s = origin_s;
  }
}

std::string unevenness(const Series& series) {
  if (series.clock.rate_hz == 0 || series.medium != Medium::signal) return "";
  if (std::string rates = rates_of_groups(series); !rates.empty()) return rates;
  const Steps steps = count_steps(series);
  const auto is_common = [&](int count) { return count > 2 && 50 * int64_t{count} > steps.all; };
  const auto percent = [&](int count) { return 100 * int64_t{count} / steps.all; };
  if (steps.repeat_rows() && is_common(steps.copies))
    return fmt::format("{}% of the rows are written twice", percent(steps.copies));
  if (is_common(steps.long_ones) && steps.long_ones > 2 * steps.brief)
    return fmt::format("{}% of the steps are long", percent(steps.long_ones));
  return "";
}

}  // namespace motesmith
