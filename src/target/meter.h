#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "base/files.h"
#include "base/toml_table.h"

namespace motesmith {

// The energy of one inference, above what the board draws while idle.
struct MeteredEnergy {
  double microjoules = 0;
  double margin_uj = 0;  // This is half the width of the mean's 95% confidence interval.
  double idle_mw = 0;
  int inferences = 0;
};

// Makes the board run this many inferences, and returns when it has. The board idles before, between and
// after them, and holds its marker pin high during each.
using RunInferences = std::function<void(int count)>;

// A power meter in the board's supply. It may power the board, so it stays open for as long as the board is
// used.
class Meter {
 public:
  virtual ~Meter() = default;

  // Repeats until the confidence interval is narrow enough. Throws Disconnected if the meter has gone, and an
  // InputError if its trace shows no inferences.
  virtual MeteredEnergy measure(const RunInferences& run, double inference_s,
                                const std::stop_token& cancel) = 0;
};

// Opens the meter, or throws Disconnected.
using MeterOpener = std::function<std::unique_ptr<Meter>()>;

// Reads a board file's [meter] table, and returns an empty function if there is none. Relative paths start at
// `folder`.
MeterOpener read_meter(const TomlTable& board_file, const fs::path& folder);

}  // namespace motesmith
