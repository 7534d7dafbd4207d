#pragma once

#include <cmath>
#include <complex>
#include <cstdint>
#include <string>
#include <vector>

#include "data/options.h"

namespace motesmith {

// What the recordings are. Audio is held as counts over 32,768. An image is a recording of one window, with a
// row for each pixel and values from 0 to 255. In a table, each row is an example: a window of one row.
enum class Medium { signal, audio, image, table };

const char* medium_name(Medium medium);
// Their models are far dearer to train, and gain from every further epoch.
inline bool is_sound_or_image(Medium medium) { return medium == Medium::audio || medium == Medium::image; }

// Metres east and north, as the real and the imaginary part.
using Position = std::complex<double>;

// A measurement that came after this row of a recording.
struct Fix {
  int row = 0;
  std::map<std::string, float> values;  // by column, in lower case; "east" and "north" are its position

  bool has_position() const { return !std::isnan(values.at("east")); }
};

// Where a recording's sensor was.
struct Journey {
  std::vector<Position> truth;                // for each row
  std::vector<std::array<Position, 3>> axes;  // likewise, if known: each of the sensor's, seen from above
  std::vector<Fix> fixes;
  // What positions count from: metres or, if it is geodetic, degrees of longitude and latitude.
  Position origin;
  bool is_geodetic = false;
};

// What the training journeys show of an inertial sensor.
struct ImuCalibration {
  int stride = 0;
  std::array<int, 3> accelerometer{}, gyroscope{};  // channels
  std::array<double, 3> turn_weights{};             // from the gyroscope to rad/s, anticlockwise
  double gyro_scale = 1, turn_bias = 0;
  std::vector<double> noise_stds;  // of each channel's white noise
  double still_s = 0;              // that those were estimated from; 0 if nothing was still
  double rms_speed = 0;            // the root mean square
  bool has_fixes = false;
};

// One file, or a file for each sensor, as it was read.
struct Recording {
  std::string name;            // relative to the data's path
  std::vector<float> samples;  // row by row, channels interleaved; all finite
  std::vector<float> targets;  // likewise, of Dataset::targets
  int skipped_rows = 0;        // bad rows: zeros that keep the others in place, and lie in no segment
  double rate_hz = 0;          // by its own time column; 0 without one
  Journey journey;
  std::vector<std::string> units;  // of each channel, where the file states one
  int64_t filled_values = 0;       // missing ones that were interpolated
  std::string unevenness;          // why its rows are not evenly spaced, if they are not
  std::vector<double> row_order;   // of a table, each row's time or number, if it has one
  double first_s = 0, last_s = 0;  // its first and last rows' times, by its own clock
};

// Rows of one recording with one label and one group, and no break in time. Windows are cut inside one.
struct Segment {
  int recording = 0;
  int first_row = 0;
  int rows = 0;
  int label = -1;            // into Dataset::labels; -1 only in data read for prediction
  int unit = 0;              // what a split keeps whole: the group, else the take, else a block of time
  bool test = false;         // the search never sees these
  double start_s = 0;        // from the recording's first row
  int group = -1;            // into Dataset::groups
  int take = 0;              // its recording or example, with all that shares rows with that
  bool is_in_block = false;  // of time, since its label has no other take
};

// Something that truly happened, which a rule should report.
struct Event {
  std::string name;
  int stream = 0;
  double start_s = 0, end_s = 0;  // from the recording's first row
};

struct Dataset {
  Medium medium = Medium::signal;
  int image_width = 0;               // pixels
  int pixel_bits = 0;                // 8 or 16; 0 if no image shows which
  int example_rows = 0;              // of every segment, for images, tables and sets of examples; otherwise 0
  Kind kind = Kind::classify;        // of its windows, so odometry's is a regression
  std::vector<std::string> targets;  // the columns to predict; such data has a single label
  std::vector<std::string> channels;
  std::vector<double> offsets;         // that were taken from each channel's readings; empty if none were
  std::vector<double> target_offsets;  // likewise
  bool has_skipped_channels = false;   // such as ids, which a file for prediction may have too
  std::vector<std::string> labels;     // sorted
  std::vector<std::string> groups;     // empty if the data names none
  std::string group_column;            // where the groups were inferred from one
  std::string group_source;            // for people, where the groups were inferred: "the file names"
  double rate_hz = 0;                  // 0 where neither the files nor the task give one
  std::vector<Recording> recordings;
  std::vector<Segment> segments;
  // Unbroken runs of rows of one unit, whatever their labels: what a device would be given without a reset.
  std::vector<Segment> streams;
  std::vector<Event> events;
  std::vector<Segment> out_of_distribution;  // test data of no class, which is in no other segment
  std::optional<ImuCalibration> imu;         // only for odometry
  int default_window = 0;    // rows; chosen without named test data, and before a seeded split
  std::string split_method;  // for people: "by group: 21 train, 9 test"
  std::string copied_label;  // why a label has no training data of its own, if one has none
  std::vector<std::string> warnings;
  uint64_t hash = 0;  // of everything that a trial's result depends on

  int rows(const Recording& recording) const {
    return static_cast<int>(recording.samples.size() / channels.size());
  }

  const float* row(const Segment& segment, int offset) const {
    return recordings[segment.recording].samples.data() + (segment.first_row + offset) * channels.size();
  }
  Segment part_of(Segment segment, int offset, int count) const;
  // For a message: its file and, for one example of many, that one's place in it.
  std::string place_of(const Segment& segment) const;
};

uint64_t hash_of(const Dataset& data);

}  // namespace motesmith
