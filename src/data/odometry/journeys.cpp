#include "data/odometry/journeys.h"

#include <fmt/core.h>

#include <cmath>

#include "base/error.h"
#include "base/hash.h"
#include "base/random.h"
#include "base/statistics.h"
#include "base/text.h"
#include "data/io/file_pattern.h"
#include "data/io/storage.h"
#include "data/odometry/position_file.h"
#include "data/text/names.h"

extern "C" {
#include "runtime/filters/ms_kalman.h"
}

namespace motesmith {
namespace {

// The truth is not interpolated across a longer pause, unless it is always sampled that slowly.
constexpr double kLongestPauseS = 2, kLongestPauseSteps = 3;
// A float resolves a millimetre at this distance. Positions that are nearer than this to their origin keep
// that origin.
constexpr double kOriginGridM = 10'000;

class Alignment {
 public:
  Alignment(fs::path imu_file, const Series& imu, const DataOptions& options)
      : file_(std::move(imu_file)), options_(options), has_clock_(imu.clock.rate_hz > 0) {
    if (!has_clock_ && options.rate_hz == 0)
      throw InputError(imu.place, "no time column gives its rate", "Set data.rate_hz.");
    if (imu.clock.restarts)
      throw InputError(imu.place, "its time runs backwards, so positions cannot be matched to it",
                       "Give each journey a file of its own.");
    for (int row = 0; row < imu.row_count(); ++row)
      times_.push_back(has_clock_ ? imu.clock.origin_s + imu.clock.elapsed_s[row] : row / options.rate_hz);
  }

  // Reads the first file that one of the patterns names, and puts its times in seconds on the IMU's clock.
  std::optional<PositionTable> places(const PositionFileOptions& own, const std::string& key,
                                      bool prefers_degrees = true) {
    const auto match = FilePattern(options_.files, options_.place("data.files")).match_end(file_);
    for (const std::string& pattern : match ? own.files : std::vector<std::string>()) {
      const std::optional<std::string> name =
          FilePattern(pattern, options_.place(key + ".files")).filled(match->first.fields);
      if (!name)
        throw InputError(options_.place(key + ".files"),
                         in_quotes(pattern) + " has a * or a field that data.files lacks",
                         "Use the same fields in both, such as {group}.");
      sought = (match->second / *name).string();
      if (!is_file(sought)) continue;
      PositionTable found = read_positions(sought, own, key, options_.skip_bad_rows, prefers_degrees);
      if (!found.rows.empty()) set_times(found);
      found.file = sought;
      return found;
    }
    return std::nullopt;
  }

  void add_truth(PositionTable places, std::vector<Span>& spans) {
    set_metres(places);
    std::vector<PositionRow>& rows = places.rows;
    std::erase_if(rows, [](const PositionRow& row) { return !row.position; });
    const auto lacks_axes = [](const PositionRow& row) { return !row.axes; };
    const bool has_axes = 2 * std::ranges::count_if(rows, lacks_axes) < std::ssize(rows);
    if (has_axes) std::erase_if(rows, lacks_axes);
    if (rows.size() < 2)
      throw InputError(places.file, "it has fewer than two positions", "Remove this journey.");
    const double longest = std::max(kLongestPauseS, kLongestPauseSteps * median_step(rows));
    made.truth.resize(times_.size());
    made.axes.resize(has_axes ? times_.size() : 0);
    spans.clear();
    size_t next = 1;
    for (int row = 0; row < std::ssize(times_); ++row) {
      while (next + 1 < rows.size() && rows[next].time <= times_[row]) ++next;
      const PositionRow &from = rows[next - 1], &to = rows[next];
      const double share = (times_[row] - from.time) / (to.time - from.time);
      if (!(share >= 0 && share <= 1) || to.time - from.time > longest) continue;
      made.truth[row] = *from.position + share * (*to.position - *from.position);
      for (size_t axis = 0; has_axes && axis < 3; ++axis)
        made.axes[row][axis] = (*from.axes)[axis] + share * ((*to.axes)[axis] - (*from.axes)[axis]);
      if (spans.empty() || spans.back().end_row < row) spans.push_back({row, row});
      ++spans.back().end_row;
    }
    if (spans.empty())
      throw InputError(places.file, "no two of its positions lie around a row of the IMU",
                       "Check the times of both.");
  }

  void add_fixes(PositionTable places) {
    set_metres(places);
    for (const PositionRow& row : places.rows) {
      if (row.time < times_.front() || row.time > times_.back()) continue;
      Fix& fix = made.fixes.emplace_back(
          Fix{static_cast<int>(std::ranges::upper_bound(times_, row.time) - times_.begin()) - 1, row.others});
      set_position(fix, row.position.value_or(Position(NAN, NAN)));
    }
  }

  void simulate_fixes(const std::vector<Span>& spans) {
    const JourneyOptions& own = options_.journey;
    Random random(hash_bytes(std::as_bytes(std::span(made.truth)), options_.split.seed));
    double due = -HUGE_VAL;
    for (const Span& span : spans) {
      for (int row = span.first_row; row < span.end_row; ++row) {
        if (times_[row] < due) continue;
        due = times_[row] + own.simulated_period_s - 1e-6;
        const Position error{random.normal(), random.normal()};
        set_position(made.fixes.emplace_back(Fix{row}), made.truth[row] + own.simulated_noise_m * error);
      }
    }
  }

  Journey made;
  std::string sought;

 private:
  static void set_position(Fix& fix, Position position) {
    fix.values["east"] = static_cast<float>(position.real());
    fix.values["north"] = static_cast<float>(position.imag());
  }

  static double median_step(const std::vector<PositionRow>& rows) {
    std::vector<double> steps;
    for (size_t i = 1; i < rows.size(); ++i) steps.push_back(rows[i].time - rows[i - 1].time);
    return median(steps, Middle::upper);
  }

  // If the file states no unit of time, the one that best covers the IMU's duration is chosen.
  void set_times(PositionTable& places) const {
    const bool is_relative = places.counts_from_start || !has_clock_;
    const double first = places.rows.front().time, last = places.rows.back().time;
    const auto seconds = [&](double time, double unit_s) {
      return is_relative ? times_.front() + (time - first) * unit_s : time * unit_s;
    };
    const auto overlap = [&](double unit_s) {
      const double from = seconds(first, unit_s), to = seconds(last, unit_s);
      return (std::min(to, times_.back()) - std::max(from, times_.front())) /
             (std::max(to, times_.back()) - std::min(from, times_.front()));
    };
    const double unit_s =
        places.unit_s > 0 ? places.unit_s : std::ranges::max(std::array{1.0, 1e-3, 1e-6, 1e-9}, {}, overlap);
    if (overlap(unit_s) < 0)
      throw InputError(
          sought,
          fmt::format("its times, {:.12g} to {:.12g} s, miss the IMU's, {:.12g} to {:.12g} s",
                      seconds(first, unit_s), seconds(last, unit_s), times_.front(), times_.back()),
          "Give both files one clock, and put its unit in each header, as in time_ms.");
    for (PositionRow& row : places.rows) row.time = seconds(row.time, unit_s);
  }

  void set_metres(PositionTable& places) {
    const auto tenths_of_microdegrees = [](double degrees) {
      return static_cast<int32_t>(std::lround(degrees * 1e7));
    };
    for (PositionRow& row : places.rows) {
      if (!row.position) continue;
      Position& position = *row.position;
      if (!has_origin_) {
        made.is_geodetic = places.is_geodetic;
        const Position cells = position / kOriginGridM;
        made.origin = made.is_geodetic
                          ? position
                          : kOriginGridM * Position(std::round(cells.real()), std::round(cells.imag()));
        has_origin_ = true;
      }
      if (made.is_geodetic != places.is_geodetic)
        throw InputError(places.file, "of the truth and the fixes, one is in degrees and the other in metres",
                         "Give both the same way.");
      std::array<float, 2> metres{};
      if (made.is_geodetic)
        ms_to_local(tenths_of_microdegrees(made.origin.imag()), tenths_of_microdegrees(made.origin.real()),
                    tenths_of_microdegrees(position.imag()), tenths_of_microdegrees(position.real()),
                    metres.data());
      position = made.is_geodetic ? Position(metres[0], metres[1]) : position - made.origin;
    }
  }

  fs::path file_;
  const DataOptions& options_;
  bool has_clock_, has_origin_ = false;
  std::vector<double> times_;
};

// Returns the first journey's folder, up to two folders down. A file of fixes also marks a journey, so that a
// missing truth file is reported by name. In a task that is known to be odometry, the IMU's file is enough.
std::optional<fs::path> first_journey(const fs::path& folder, const fs::path& imu,
                                      const std::vector<std::string>& truths, bool is_odometry,
                                      int depth = 0) {
  const auto is_here = [&](const fs::path& file) { return is_file(folder / file); };
  if (is_here(imu) && (is_odometry || std::ranges::any_of(truths, is_here) || is_here("gps.csv")))
    return folder;
  std::error_code no_folder;
  for (const fs::path& inner : depth < 2 ? contents_of(folder, no_folder).folders : std::vector<fs::path>()) {
    if (auto found = first_journey(inner, imu, truths, is_odometry, depth + 1)) return found;
  }
  return std::nullopt;
}

// Each journey may be a single file, with the truth in further columns.
std::optional<DataOptions> with_file_for_each_journey(DataOptions options) {
  std::error_code no_folder;
  const std::vector<fs::path> files = contents_of(options.path, no_folder).files;
  const auto table = std::ranges::find(files, ".csv", extension_of);
  if (table == files.end() || !has_imu_and_positions(*table)) return std::nullopt;
  options.files = "{group}" + table->extension().string();
  if (options.journey.truth.files.empty()) options.journey.truth.files = {options.files};
  return options;
}

}  // namespace

std::optional<DataOptions> with_journey_layout(DataOptions options) {
  if (!options.files.empty()) return options;
  const bool is_odometry = options.target_type == TargetType::positions;
  const std::pair<std::string, std::vector<std::string>> layouts[] = {
      {"imu.csv", {"truth.csv"}},
      {"mav0/imu0/data.csv", {"mav0/state_groundtruth_estimate0/data.csv", "groundtruth_tum.txt"}}};
  for (auto [imu, truths] : layouts) {
    const std::optional<fs::path> first = first_journey(options.path, imu, truths, is_odometry);
    if (!first) continue;
    if (!is_file(*first / truths[0]) && has_imu_and_positions(*first / imu)) truths = {imu};
    const std::string folder = *first != options.path ? "{group}/" : "";
    JourneyOptions& journey = options.journey;
    options.files = folder + imu;
    for (std::string& truth : truths) truth.insert(0, folder);
    if (journey.truth.files.empty()) journey.truth.files = truths;
    if (journey.fixes.files.empty() && journey.simulated_period_s == 0)
      journey.fixes.files = {folder + "gps.csv"};
    return options;
  }
  return is_odometry ? with_file_for_each_journey(options) : std::nullopt;
}

Journey read_journey(const fs::path& imu_file, const Series& imu, const DataOptions& options,
                     std::vector<Span>& spans) {
  Alignment alignment(imu_file, imu, options);
  std::optional<PositionTable> truth = alignment.places(options.journey.truth, "data.truth");
  if (!truth && alignment.sought.empty())
    throw InputError(options.place("data.truth"), "odometry needs the true positions",
                     R"(Name their files under [data.truth], as in files = "{group}_truth.csv".)");
  if (!truth)
    throw InputError(imu.place, "its true positions are missing: there is no " + alignment.sought,
                     "Add that file, or remove this one.");
  // A file may have both degrees and metres. Degrees are used if both files have them, since two frames in
  // metres need not agree.
  const std::optional<PositionTable> fixes =
      alignment.places(options.journey.fixes, "data.fixes", truth->is_geodetic);
  if (fixes && truth->is_geodetic && !fixes->is_geodetic)
    truth = alignment.places(options.journey.truth, "data.truth", false);
  alignment.add_truth(std::move(truth).value_or(PositionTable()), spans);
  alignment.add_fixes(fixes.value_or(PositionTable()));
  if (options.journey.simulated_period_s > 0) alignment.simulate_fixes(spans);
  return std::move(alignment.made);
}

Journey read_fixes(const fs::path& imu_file, const Series& imu, const DataOptions& options) {
  Alignment alignment(imu_file, imu, options);
  alignment.add_fixes(alignment.places(options.journey.fixes, "data.fixes").value_or(PositionTable()));
  return std::move(alignment.made);
}

}  // namespace motesmith
