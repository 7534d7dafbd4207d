#pragma once

#include "data/signal/series.h"

// These functions align an IMU's recording in time with its files of true positions and fixes.
namespace motesmith {

// If the task gives no file patterns, fills in those of the folder's layout. The layouts are EuRoC's, and a
// folder for each journey with imu.csv and truth.csv. Returns nothing if the folder has neither.
std::optional<DataOptions> with_journey_layout(DataOptions options);

// Reads the true position at each row, and any fixes. `spans` is set to the rows that the truth covers.
Journey read_journey(const fs::path& imu_file, const Series& imu, const DataOptions& options,
                     std::vector<Span>& spans);

// Reads only the fixes, for prediction.
Journey read_fixes(const fs::path& imu_file, const Series& imu, const DataOptions& options);

}  // namespace motesmith
