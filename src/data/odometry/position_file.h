#pragma once

#include "data/dataset.h"

namespace motesmith {

// One row of a file of true positions or of fixes.
struct PositionRow {
  double time = 0;                   // in the file's unit
  std::optional<Position> position;  // metres, or degrees of longitude and latitude
  std::optional<std::array<Position, 3>> axes;
  std::map<std::string, float> others;
};

struct PositionTable {
  std::vector<PositionRow> rows;  // in order of time
  double unit_s = 0;              // 0 if the file does not say
  bool is_geodetic = false;
  bool counts_from_start = false;  // it has no time column
};

// From a text or npy file. `key` is the task's table for it. A row may lack its position, as when there was
// no fix.
PositionTable read_positions(const fs::path& file, const PositionFileOptions& own, const std::string& key,
                             bool skips_bad_rows);

// Whether a column of this name is a position or an orientation, which no model may read.
bool is_pose_column(const std::string& name);

}  // namespace motesmith
