#pragma once

#include <string>
#include <vector>

#include "target/meter.h"
#include "target/meters/analysis.h"

namespace motesmith {

// All that a kind of meter has to do. The analysis and the repeating are shared.
class Recorder {
 public:
  virtual ~Recorder() = default;

  // Records while it has the batch run. However it ends, the instrument is left stopped.
  virtual PowerTrace record(const MeterBatch& batch, const RunInferences& run,
                            const std::stop_token& cancel) = 0;
};

using RecorderOpener = std::function<std::unique_ptr<Recorder>()>;

struct MeterKind {
  std::string name;
  std::vector<std::string> keys;  // of [meter], besides those that every kind has
  // Checks the settings, and opens nothing.
  RecorderOpener (*read)(const TomlTable& meter, const fs::path& folder);
};

struct MeterEffort {
  double precision = 0.01;  // the margin to aim for, as a share of the mean
  double max_time_s = 30;   // of the board's time, counted from the traces and not by our clock
};

// `place` names the meter in messages.
std::unique_ptr<Meter> repeating_meter(std::unique_ptr<Recorder> recorder, const MeterEffort& effort,
                                       const std::string& place);

}  // namespace motesmith
