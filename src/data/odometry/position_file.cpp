#include "data/odometry/position_file.h"

#include <fmt/core.h>

#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "data/detect/columns.h"
#include "data/formats/npy_array.h"
#include "data/formats/table.h"
#include "data/text/names.h"
#include "data/text/timestamps.h"

namespace motesmith {
namespace {

using Headings = std::vector<std::string>;

constexpr std::array kLengthUnits{std::pair("mm", 1e-3), std::pair("cm", 1e-2), std::pair("km", 1e3),
                                  std::pair("ft", 0.3048)};

// Reads the unit from a name such as "x (mm)", "x [mm]" or "x_mm".
double metres_per_unit(const std::string& name) {
  std::string text = lower_case(name);
  text.erase(text.find_last_not_of(")] ") + 1);
  const std::string unit = text.substr(text.find_last_of("([_ ") + 1);
  const auto* found = std::ranges::find(kLengthUnits, unit, [](const auto& known) { return known.first; });
  return found == kLengthUnits.end() ? 1 : found->second;
}

bool means_missing(std::string_view cell) {
  return std::ranges::count(Headings{"", "na", "n/a", "null", "none"}, lower_case(cell)) > 0;
}

// Normalises a column name: "Latitude (deg)" gives latitude, and EuRoC's "p_RS_R_x [m]" gives px.
std::string plain_column_name(const std::string& name) {
  std::string word = parse_column_name(name.substr(0, name.find_first_of("(["))).word;
  for (const std::string_view unit : {"_m", "_mm", "_cm", "_km", "_ft", "_deg"}) {
    if (word.ends_with(unit)) word.resize(word.size() - unit.size());
  }
  return word.starts_with("p_rs_r_") || word.starts_with("q_rs_") ? std::string{word.front(), word.back()}
                                                                  : word;
}

const std::map<std::string, Headings>& pose_column_names() {
  static const std::map<std::string, Headings> kHeadings{
      {"east", {"east", "easting", "x", "px", "tx", "pos_x", "position_x"}},
      {"north", {"north", "northing", "y", "py", "ty", "pos_y", "position_y"}},
      {"height", {"up", "down", "z", "pz", "tz", "pos_z", "position_z", "alt", "altitude"}},
      {"latitude", {"latitude", "lat"}},
      {"longitude", {"longitude", "lon", "lng", "long"}},
      {"qw", {"qw", "q_w"}},
      {"qx", {"qx", "q_x"}},
      {"qy", {"qy", "q_y"}},
      {"qz", {"qz", "q_z"}}};
  return kHeadings;
}

// It is named for its angle, as lat_dir and N/S are, or else follows that. A compass heading may also hold S
// and W.
bool names_hemisphere(const Headings& names, int column) {
  const auto is_angle = [](const std::string& word) {
    return word.starts_with("lat") || word.starts_with("lon") || word.starts_with("lng");
  };
  const std::string word = plain_column_name(names[column]);
  const bool is_heading = word.starts_with("head") || word.starts_with("course") ||
                          word.starts_with("bearing") || word.starts_with("wind") || word.starts_with("dir");
  return is_angle(word) || std::ranges::count(Headings{"ns", "n_s", "n", "ew", "e_w"}, word) > 0 ||
         (column > 0 && !is_heading && is_angle(plain_column_name(names[column - 1])));
}

// u-blox and MAVLink count in 1e-7 degrees. Smaller whole numbers could as well be millionths, and are
// refused.
bool counts_tenths_of_microdegrees(Position written) {
  const double longitude = std::abs(written.real()), latitude = std::abs(written.imag());
  return longitude == std::floor(longitude) && latitude == std::floor(latitude) &&
         (longitude > 180e6 || latitude > 90e6);
}

// Turns rows of numbers into positions. An empty cell is passed as NaN.
class PositionReader {
 public:
  PositionReader(Headings names, const PositionFileOptions& own, const std::string& key,
                 const std::string& place, bool prefers_degrees)
      : time(find_time_column(names)), names_(std::move(names)), rate_hz_(own.rate_hz) {
    Headings plain(names_.size());
    std::ranges::transform(names_, plain.begin(), plain_column_name);
    for (const auto& [role, headings] : pose_column_names()) {
      const auto found = std::ranges::find_first_of(headings, plain);
      if (found != headings.end())
        roles_[role] = static_cast<int>(std::ranges::find(plain, *found) - plain.begin());
    }
    const bool has_metres = roles_.contains("east") && roles_.contains("north");
    made.is_geodetic =
        roles_.contains("latitude") && roles_.contains("longitude") && (prefers_degrees || !has_metres);
    if (made.is_geodetic) {
      roles_["east"] = roles_.at("longitude");
      roles_["north"] = roles_.at("latitude");
    }
    if (!roles_.contains("east") || !roles_.contains("north"))
      throw InputError(place, "no columns of positions",
                       fmt::format("Name two of them east and north, x and y, or latitude and longitude, in "
                                   "the file or in {}.columns.",
                                   key));
    if (!time && rate_hz_ == 0)
      throw InputError(
          place, "no time column",
          fmt::format("Name one in {0}.columns or, if the file starts with the IMU's, set {0}.rate_hz.",
                      key));
    units_ = {metres_per_unit(names_[roles_.at("east")]), metres_per_unit(names_[roles_.at("north")])};
    made.counts_from_start = !time;
    made.unit_s = time ? parse_column_name(names_[*time]).unit_s : 1;
  }

  // Returns the cause if the row is bad.
  std::optional<std::string> add(const std::vector<double>& cells) {
    PositionRow row{time ? cells[*time] : static_cast<double>(rows_read_) / rate_hz_};
    ++rows_read_;
    if (!std::isfinite(row.time)) return "its time is not a usable number";
    if (!made.rows.empty() && row.time < made.rows.back().time) return "its time runs backwards";
    const Position written(cells[roles_.at("east")], cells[roles_.at("north")]);
    if (made.is_geodetic && counts_tenths_of_microdegrees(written)) units_ = {1e-7, 1e-7};
    const Position position(written.real() * units_.real(), written.imag() * units_.imag());
    if (made.is_geodetic && (std::abs(position.real()) > 180 || std::abs(position.imag()) > 90))
      return "its latitude or longitude is not in degrees, such as -48.1173";
    if (std::abs(position) > kFurthest && std::isfinite(std::abs(position)))
      return "its position is not in metres";
    // Receivers write zeros until they have a fix.
    if (std::isfinite(std::abs(position)) && !(made.is_geodetic && position == Position()))
      row.position = position;
    row.axes = axes_in(cells);
    for (int column = 0; column < std::ssize(cells); ++column) {
      if (column != time && std::abs(cells[column]) <= kFurthest)
        row.others[plain_column_name(names_[column])] = static_cast<float>(cells[column]);
    }
    made.rows.push_back(std::move(row));
    return std::nullopt;
  }

  // A receiver may write each angle without its sign, and its hemisphere in another column.
  void take_hemisphere(std::string_view cell, std::vector<double>& cells) const {
    const std::string word = made.is_geodetic ? lower_case(cell) : "";
    const bool is_south = word == "s" || word == "south";
    if (!is_south && word != "w" && word != "west") return;
    double& angle = cells[roles_.at(is_south ? "north" : "east")];
    angle = -std::abs(angle);
  }

  bool needs(int column) const { return column == roles_.at("east") || column == roles_.at("north"); }
  void skip() { ++rows_read_; }

  std::optional<int> time;
  PositionTable made;

 private:
  static constexpr double kFurthest = 1e9;

  // The quaternion rotates the sensor's frame into the frame of the position's columns.
  std::optional<std::array<Position, 3>> axes_in(const std::vector<double>& cells) const {
    const auto part = [&](const char* role) { return roles_.contains(role) ? cells[roles_.at(role)] : NAN; };
    const double w = part("qw"), x = part("qx"), y = part("qy"), z = part("qz");
    if (!(std::abs(w * w + x * x + y * y + z * z - 1) < 0.1)) return std::nullopt;
    std::array axes{Position(1 - 2 * (y * y + z * z), 2 * (x * y + w * z)),
                    Position(2 * (x * y - w * z), 1 - 2 * (x * x + z * z)),
                    Position(2 * (x * z + w * y), 2 * (y * z - w * x))};
    for (Position& axis : axes)
      axis = roles_.at("north") < roles_.at("east") ? Position(axis.imag(), axis.real()) : axis;
    return axes;
  }

  Headings names_;
  double rate_hz_;
  Position units_;
  std::map<std::string, int> roles_;
  int64_t rows_read_ = 0;
};

void reject_place(const std::string& place, const std::string& cause, bool skips) {
  if (!skips) throw InputError(place, cause, "Correct or remove the row, or set data.on_bad_row = \"skip\".");
}

PositionTable positions_in_array(const fs::path& file, const PositionFileOptions& own, const std::string& key,
                                 bool skips, bool prefers_degrees) {
  const NpyArray array(file);
  if (array.shape().size() != 2 || array.shape()[1] != std::ssize(own.columns))
    throw InputError(
        array.place(),
        fmt::format("it has {}, and {}.columns names {}", array.described(), key, own.columns.size()),
        R"(Name each column, as in ["time", "east", "north"], with "_" for one to skip.)");
  PositionReader reader(own.columns, own, key, array.place(), prefers_degrees);
  std::vector<double> cells(own.columns.size());
  for (size_t row = 0; row * cells.size() < array.size(); ++row) {
    for (size_t column = 0; column < cells.size(); ++column)
      cells[column] = array.at(row * cells.size() + column);
    if (const auto cause = reader.add(cells))
      reject_place(fmt::format("{}[{}]", array.place(), row), *cause, skips);
  }
  return std::move(reader.made);
}

PositionTable positions_in_table(const fs::path& file, const PositionFileOptions& own, const std::string& key,
                                 bool skips, bool prefers_degrees) {
  Table table(file);
  const Headings names = table.column_names(own.columns, key + ".columns");
  PositionReader reader(names, own, key, table.header_place(), prefers_degrees);
  std::vector<double> cells(table.width());
  std::vector<int> hemispheres;
  for (int column = 0; column < table.width(); ++column) {
    if (names_hemisphere(names, column)) hemispheres.push_back(column);
  }
  while (table.next()) {
    if (table.repeats_header()) continue;
    std::optional<std::string> cause = table.width_mismatch();
    for (int column = 0; !cause && column < table.width(); ++column) {
      const std::string_view cell = table.cell(column);
      const std::optional<double> date = column == reader.time ? parse_timestamp(cell) : std::nullopt;
      if (date) reader.made.unit_s = 1;
      cells[column] = date ? *date : table.number(column).value_or(NAN);
      if (reader.needs(column) && !means_missing(cell) && !parse_number(cell))
        cause = in_quotes(cell) + " is not a number";
    }
    for (size_t i = 0; !cause && i < hemispheres.size(); ++i)
      reader.take_hemisphere(table.cell(hemispheres[i]), cells);
    if (cause) reader.skip();
    if (!cause) cause = reader.add(cells);
    if (cause) reject_place(table.place(), *cause, skips);
  }
  return std::move(reader.made);
}

}  // namespace

bool is_pose_column(const std::string& name) {
  return std::ranges::any_of(pose_column_names(), [word = plain_column_name(name)](const auto& role) {
    return std::ranges::count(role.second, word) > 0;
  });
}

PositionTable read_positions(const fs::path& file, const PositionFileOptions& own, const std::string& key,
                             bool skips_bad_rows, bool prefers_degrees) {
  return (extension_of(file) == ".npy" ? positions_in_array : positions_in_table)(
      file, own, key, skips_bad_rows, prefers_degrees);
}

bool has_imu_and_positions(const fs::path& file) {
  constexpr int kImuChannels = 6;
  const Headings names = Table(file).column_names({}, "");
  return std::ranges::count_if(names, is_pose_column) >= 2 &&
         std::ranges::count_if(names, [](const std::string& name) {
           return is_channel(name) && !is_pose_column(name);
         }) >= kImuChannels;
}

}  // namespace motesmith
