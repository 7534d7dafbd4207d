#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "base/files.h"
#include "base/toml_table.h"

namespace motesmith {

// Of one inference, above what the board draws while it waits.
struct MeteredEnergy {
  double microjoules = 0;
  double margin_uj = 0;  // half of the mean's 95% interval
  double idle_mw = 0;
  int inferences = 0;
};

// Makes the board run this many inferences, and returns when it has. The board idles before, between and
// after them, and holds its marker pin high during each.
using RunInferences = std::function<void(int count)>;

// A power meter in the board's supply. It may be that supply, so it stays open for as long as the board is
// used.
class Meter {
 public:
  virtual ~Meter() = default;

  // Repeats until the interval is tight. Throws Disconnected if the meter has gone, and an InputError if what
  // it records shows no inferences.
  virtual MeteredEnergy measure(const RunInferences& run, double inference_s,
                                const std::stop_token& cancel) = 0;
};

// Opens the meter, or throws Disconnected.
using MeterOpener = std::function<std::unique_ptr<Meter>()>;

// From a board file's [meter] table; empty if it has none. Relative paths start at `folder`.
MeterOpener read_meter(const TomlTable& board_file, const fs::path& folder);

}  // namespace motesmith
