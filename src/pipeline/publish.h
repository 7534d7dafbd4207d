#pragma once

#include "compile/c_export.h"
#include "study/records.h"
#include "target/qemu.h"

namespace motesmith {

struct Published {
  std::vector<std::string> files;
  SecondOpinion qemu;
};

// Runs the export's self-test under QEMU, where that is possible, and then writes it with its `companions`.
// `board` is a name or a path.
Published publish(const Program& program, const ExportOptions& options, const std::string& board,
                  const fs::path& folder, const std::vector<TextFile>& companions = {});

// A line for the header, of what the program costs.
std::string cost_note(const Costs& costs, const std::string& board_name);

}  // namespace motesmith
