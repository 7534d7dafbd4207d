#pragma once

#include <cmath>
#include <complex>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "data/detect/load_plan.h"
#include "data/options.h"

namespace motesmith {

// The type of a data set's recordings. Audio is held as 16-bit counts divided by 32,768. An image is a
// recording of one window, with a row for each pixel and values from 0 to 255. In a table, each row is an
// example, which is a window of one row.
enum class Medium { signal, audio, image, table };

const char* medium_name(Medium medium);
// Models of sound and images are far more expensive to train, and keep improving for more epochs.
inline bool is_sound_or_image(Medium medium) { return medium == Medium::audio || medium == Medium::image; }

// Rounds and clips a sample of sound as a 16-bit converter would.
inline float as_16_bits(float sample) {
  const float counts = std::clamp(sample * 32768, -32768.0F, 32767.0F);
  return static_cast<float>(static_cast<int>(counts + std::copysign(0.5F, counts))) / 32768;
}

// A position in metres. The real part is east, and the imaginary part is north.
using Position = std::complex<double>;

// An external measurement, such as a GPS fix, that arrived after a row of the recording.
struct Fix {
  int row = 0;
  // The keys are column names in lower case. The position is in "east" and "north".
  std::map<std::string, float> values;

  bool has_position() const { return !std::isnan(values.at("east")); }
  // The receiver's own estimate of its error, or 0 if it gave none.
  float stated_accuracy() const;
};

// The true trajectory of a recording's sensor, and the fixes along it.
struct Journey {
  std::vector<Position> truth;  // There is one position for each row.
  // If the orientation is known, each row has the sensor's three axes projected onto the ground.
  std::vector<std::array<Position, 3>> axes;
  std::vector<Fix> fixes;
  // Positions count from this origin. It is in metres or, if it is geodetic, in degrees of longitude and
  // latitude.
  Position origin;
  bool is_geodetic = false;
};

// The calibration of an IMU, which is estimated from the training journeys.
struct ImuCalibration {
  int stride = 0;
  std::array<int, 3> accelerometer{}, gyroscope{};  // These are channel indices.
  std::optional<std::array<int, 3>> magnetometer;
  // These unit vectors are in the sensor's axes. They usually point up, and to one of the body's sides.
  std::array<float, 3> up{}, side{};
  // The scale turns a reading into rad/s, anticlockwise on the truth's map. The bias is in rad/s.
  double gyro_scale = 1, turn_bias = 0;
  std::vector<double> noise_stds;  // The standard deviation of each channel's white noise.
  double still_s = 0;              // The time at rest that gave the noise, or 0 if there was none.
  double rms_speed = 0;            // The root mean square of the speed, in m/s.
  bool has_fixes = false;
  double usual_accuracy = 0;  // The median accuracy that the fixes state, or 0 if they state none.

  // The accelerometer's channels, then the gyroscope's, and then any magnetometer's.
  std::vector<int> axes() const;
};

// One recording as it was read, from one file or from a file for each sensor.
struct Recording {
  std::string name;            // The name is relative to the data's path.
  std::vector<float> samples;  // The values are finite, and stored row by row with the channels interleaved.
  std::vector<float> targets;  // The values of Dataset::targets are stored in the same way.
  int skipped_rows = 0;  // Bad rows are zeroed, so that the others keep their places. They lie in no segment.
  double rate_hz = 0;    // The rate that the time column gives, or 0 without one.
  Journey journey;
  std::vector<std::string> units;  // Each channel's unit, where the file states one.
  int64_t filled_values = 0;       // The number of missing values that were interpolated.
  std::string unevenness;          // If the rows are not evenly spaced in time, this says why.
  std::vector<double> row_order;   // In a table that has a time or a row number, this is each row's.
  double first_s = 0, last_s = 0;  // The times of the first and last rows, by the recording's own clock.
  bool is_auxiliary = false;  // It is noise to mix in, or was made here, and is not one of the data's files.
};

// Consecutive rows of one recording that have one label, one group and no break in time. A window never
// crosses the end of a segment.
struct Segment {
  int recording = 0;
  int first_row = 0;
  int rows = 0;
  int label = -1;  // An index into Dataset::labels. It is -1 only in data that was read for prediction.
  // The split keeps each unit whole. A unit is a group, or else a take, or else a block of time.
  int unit = 0;
  bool test = false;   // The search never sees test segments.
  double start_s = 0;  // The time counts from the recording's first row.
  int group = -1;      // An index into Dataset::groups, or -1 if there are none.
  int take = 0;  // A take is a recording or an example, together with all others that share rows with it.
  bool is_in_block = false;  // True if the unit is a block of time, because the label has only one take.
};

// A ground-truth event, which a rule should report.
struct Event {
  std::string name;
  int stream = 0;
  double start_s = 0, end_s = 0;  // The times count from the recording's first row.
  bool may_repeat = false;        // It may be several in a row, so further alarms within it are not false.
};

struct Inspection;
struct Mixing;

struct Dataset {
  Medium medium = Medium::signal;
  int image_width = 0;  // The width is in pixels.
  int pixel_bits = 0;   // It is 8 or 16, or 0 if no image shows which.
  // For images, tables and sets of examples, every segment has this many rows. Otherwise it is 0.
  int example_rows = 0;
  TargetType target_type = TargetType::classes;
  // These are the columns to predict. Data with targets has a single label.
  std::vector<std::string> targets;
  std::vector<std::string> channels;
  std::vector<double> offsets;  // The offset that was subtracted from each channel. It is empty if all are 0.
  std::vector<double> target_offsets;  // The same for each target.
  std::vector<std::string> labels;     // The labels are sorted.
  std::vector<std::string> groups;     // It is empty if the data has no groups.
  std::string inferred_groups;         // If the groups were inferred, this tells the user from what.
  double rate_hz = 0;                  // It is 0 if neither the files nor the task give a rate.
  std::vector<Recording> recordings;
  std::vector<Segment> segments;
  // A stream is an unbroken run of rows of one unit, whatever their labels. A device would be given it
  // without a reset.
  std::vector<Segment> streams;
  std::vector<Event> events;
  std::vector<Segment> noise;  // These are the recordings of data.noise, with units of their own.
  int quiet_label = -1;        // If it is not -1, silence and a stuck sensor must get this label.
  // For a detector, these are its label, and what the data was like before it was prepared.
  std::string detected;
  std::shared_ptr<const Inspection> as_recorded;
  std::shared_ptr<const Mixing> mixing;  // Only a detector of sound has it.
  // These test segments belong to no class, and are not among `segments`.
  std::vector<Segment> out_of_distribution;
  std::optional<ImuCalibration> imu;  // Only odometry has it.
  // The length is in rows. It is chosen before the random split, and ignores any named test data.
  int default_window = 0;
  std::string split_method;  // It describes the split for the user: "by group: 21 train, 9 test".
  // If a label's training data is all copies of test data, this is the cause to report.
  std::string copied_label;
  // These files were not read, although they look like recordings.
  std::vector<std::string> left_out;
  LoadPlan plan;  // It says how the files were read.
  std::vector<std::string> warnings;
  uint64_t hash = 0;  // The hash covers everything in the data that a trial's result depends on.

  int rows(const Recording& recording) const {
    return static_cast<int>(recording.samples.size() / channels.size());
  }

  const float* row(const Segment& segment, int offset) const {
    return recordings[segment.recording].samples.data() + (segment.first_row + offset) * channels.size();
  }
  Segment part_of(Segment segment, int offset, int count) const;
  // Names a segment in a message, by its file and, if that holds many examples, its index there.
  std::string place_of(const Segment& segment) const;
};

uint64_t hash_of(const Dataset& data);

}  // namespace motesmith
