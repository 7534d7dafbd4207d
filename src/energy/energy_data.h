#pragma once

#include <optional>

#include "base/file_lock.h"
#include "base/files.h"
#include "energy/resource_graph.h"

// An energy data set holds graphs with their energies, as JSON Lines. docs/energy.md describes the format.
namespace motesmith {

inline constexpr int kEnergyDataVersion = 1;

// The board and the runtime that energies were measured on. They do not carry over to any other.
struct Testbed {
  std::string board, runtime;

  std::string text() const { return board + " with " + runtime; }
  bool operator==(const Testbed&) const = default;
};

struct EnergyRow {
  ResourceGraph graph;
  double energy_uj = 0;
  bool is_measured = false;  // It is false if the energy was emulated.
  double margin_uj = 0;      // This is half the width of a measurement's 95% interval.
  double idle_mw = 0;        // This idle power was subtracted.
  int64_t cycles = 0;        // It is 0 if the count is unknown.
  std::string origin;        // It names the space and the seed that the graph was drawn from.
  int64_t draw = 0;
};

struct EnergyData {
  Testbed testbed;
  std::vector<EnergyRow> rows;
  std::vector<std::string> warnings;
};

// A last line that a crash cut short is skipped with a warning.
EnergyData read_energy_data(const fs::path& file);

// Appends rows to a data set, or starts one, and locks out other writers meanwhile.
class EnergyLog {
 public:
  // Throws an InputError if the file is for another testbed, or is not an energy data set.
  EnergyLog(const fs::path& file, const Testbed& testbed);

  const EnergyData& data() const { return data_; }
  // The row is on the disk when this returns.
  void add(EnergyRow row);

 private:
  void append(const std::string& line);

  fs::path path_;
  FileLock file_;
  EnergyData data_;
};

}  // namespace motesmith
