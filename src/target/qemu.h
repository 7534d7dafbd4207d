#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "target/board.h"

namespace motesmith {

enum class QemuStatus { agrees, unavailable, disagrees };

struct QemuCheck {
  QemuStatus status;
  std::string detail;  // the machine that agreed, the remedy, or what went wrong
};

// Boots an export from its reset vector on a QEMU machine with the board's core, and runs model_self_test.
// Our own emulator starts with the FPU on and makes the calls itself, so it cannot judge start-up code.
// The export's name must be "model".
// A missing tool, or a model too large for the machine, is `unavailable` and not an exception.
QemuCheck run_under_qemu(const Board& board, const std::vector<TextFile>& export_sources,
                         double time_limit_s = 60);

}  // namespace motesmith
