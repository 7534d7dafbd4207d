#pragma once

#include "data/dataset.h"

namespace motesmith {

// One row of a file of true positions or of fixes.
struct PositionRow {
  double time = 0;                   // The time is in the file's own unit.
  std::optional<Position> position;  // It is in metres, or in degrees of longitude and latitude.
  std::optional<std::array<Position, 3>> axes;
  std::map<std::string, float> others;
};

struct PositionTable {
  std::string file;
  std::vector<PositionRow> rows;  // The rows are sorted by time.
  double unit_s = 0;              // It is 0 if the file does not state the unit of time.
  bool is_geodetic = false;
  bool counts_from_start = false;  // True if the file has no time column.
};

// Reads a text or .npy file. `key` names the task's table for it, for messages. A row may lack its position,
// as when a receiver had no fix. Of a file that has both degrees and metres, `prefers_degrees` chooses.
PositionTable read_positions(const fs::path& file, const PositionFileOptions& own, const std::string& key,
                             bool skips_bad_rows, bool prefers_degrees);

// Returns true if a text file's header names positions beside at least the six channels of an IMU.
bool has_imu_and_positions(const fs::path& file);

// Returns true if the name is that of a position or an orientation, which a model must not read.
bool is_pose_column(const std::string& name);

}  // namespace motesmith
