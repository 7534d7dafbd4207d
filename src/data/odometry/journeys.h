#pragma once

#include "data/signal/series.h"

// Joins an IMU's recording to the files of true positions and fixes beside it, by time.
namespace motesmith {

// With the patterns of the layout that the folder has, if the task gives none. Nothing if it has neither
// EuRoC's nor a folder for each journey with imu.csv and truth.csv.
std::optional<DataOptions> with_journey_layout(DataOptions options);

// The truth for each row, and any fixes. `spans` gets the rows that the truth covers.
Journey read_journey(const fs::path& imu_file, const Series& imu, const DataOptions& options,
                     std::vector<Span>& spans);

// The fixes alone, for prediction.
Journey read_fixes(const fs::path& imu_file, const Series& imu, const DataOptions& options);

}  // namespace motesmith
