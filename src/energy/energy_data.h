#pragma once

#include <optional>

#include "base/file_lock.h"
#include "base/files.h"
#include "energy/resource_graph.h"

// A data set of graphs with their energies, as JSON Lines. docs/energy.md describes the format.
namespace motesmith {

inline constexpr int kEnergyDataVersion = 1;

// What energies were taken on. They say nothing of any other.
struct Testbed {
  std::string board, runtime;

  std::string text() const { return board + " with " + runtime; }
  bool operator==(const Testbed&) const = default;
};

struct EnergyRow {
  ResourceGraph graph;
  double energy_uj = 0;
  bool is_measured = false;  // or else emulated
  double margin_uj = 0;      // of a measurement's 95% interval
  double idle_mw = 0;        // that was subtracted
  int64_t cycles = 0;        // 0 if unknown
  std::string origin;        // the space and the seed that it was drawn from
  int64_t draw = 0;
};

struct EnergyData {
  Testbed testbed;
  std::vector<EnergyRow> rows;
  std::vector<std::string> warnings;
};

// A last line that a crash cut short is left out, with a warning.
EnergyData read_energy_data(const fs::path& file);

// Adds rows to a data set, or starts one, and keeps other writers out meanwhile.
class EnergyLog {
 public:
  // Throws an InputError if the file is of another testbed, or no data set at all.
  EnergyLog(const fs::path& file, const Testbed& testbed);

  const EnergyData& data() const { return data_; }
  // It is on the disk when this returns.
  void add(EnergyRow row);

 private:
  void append(const std::string& line);

  fs::path path_;
  FileLock file_;
  EnergyData data_;
};

}  // namespace motesmith
