#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "target/board.h"

namespace motesmith {

enum class QemuStatus { agrees, unavailable, disagrees };

struct QemuCheck {
  QemuStatus status;
  std::string detail;  // It names the machine that agreed, or gives the remedy or the failure.
};

// Boots an export from its reset vector on a QEMU machine with the board's core, and runs model_self_test.
// This tests the start-up code, which Motesmith's emulator cannot, since it starts with the FPU on and makes
// the calls itself.
//
// The export must be named "model". A missing tool, or a model too large for the machine, gives `unavailable`
// and not an exception.
QemuCheck run_under_qemu(const Board& board, const std::vector<TextFile>& export_sources,
                         double time_limit_s = 60);

}  // namespace motesmith
