#pragma once

#include <string>
#include <vector>

#include "target/meter.h"
#include "target/meters/analysis.h"

namespace motesmith {

// The interface that a meter's driver implements. The analysis and the repetition are shared by all drivers.
class Recorder {
 public:
  virtual ~Recorder() = default;

  // Records a trace while the batch runs. However it ends, the instrument is left stopped.
  virtual PowerTrace record(const MeterBatch& batch, const RunInferences& run,
                            const std::stop_token& cancel) = 0;
};

using RecorderOpener = std::function<std::unique_ptr<Recorder>()>;

struct MeterKind {
  std::string name;
  std::vector<std::string> keys;  // These are the driver's own keys in [meter].
  // It checks the settings, but does not open the meter.
  RecorderOpener (*read)(const TomlTable& meter, const fs::path& folder);
};

struct MeterEffort {
  double precision = 0.01;  // This is the margin to aim for, as a share of the mean.
  double max_time_s = 30;   // It counts the board's time as the traces show it, and not the host's.
};

// `place` names the meter in messages.
std::unique_ptr<Meter> repeating_meter(std::unique_ptr<Recorder> recorder, const MeterEffort& effort,
                                       const std::string& place);

}  // namespace motesmith
