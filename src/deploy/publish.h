#pragma once

#include "compile/emit/c_export.h"
#include "compile/emit/export_folder.h"
#include "study/records.h"
#include "target/qemu.h"

namespace motesmith {

struct Published {
  std::vector<std::string> files;
  QemuCheck qemu;
  std::string start;  // the file to read first
  std::vector<std::string> warnings;
};

// Runs the export's self-test under QEMU, where that is possible, and then writes it in its format, with its
// `companions`. `board` is a name or a path.
Published publish(const Program& program, const ExportOptions& options, const std::string& board,
                  const fs::path& folder, const std::vector<TextFile>& companions = {});

// Adds to the header's notes, and gives the README its table.
void add_costs(ExportOptions& options, const Costs& costs, const std::string& board_name);

// How the costed firmware feeds the program, such as "pushing 256 samples at a time".
std::string feeding_text(const Costs& costs);
// What the energy is for, such as "for each result".
std::string energy_span_text(const Costs& costs);

}  // namespace motesmith
