#pragma once

#include "deploy/costing.h"
#include "energy/energy_data.h"
#include "target/device.h"

namespace motesmith {

// Untrained programs from some space, for their energies to be collected.
struct ProgramSampler {
  std::string name;
  // One seed always gives the same program, on any thread. It gives nothing for a program that is plainly too
  // large.
  std::function<std::optional<MeasurementJob>(uint64_t seed)> draw;
};

struct CollectionJob {
  ProgramSampler source;
  Device* device = nullptr;
  int rows = 0;            // that the data set should have in all
  bool is_guided = false;  // by the estimator's uncertainty
  uint64_t seed = 0;
  int jobs = 1;
  std::stop_token cancel;
  std::function<void(const EnergyRow& row, int rows)> on_row;  // from any thread, one at a time
};

struct Collected {
  int added = 0;
  std::map<std::string, int> passed_over;  // by reason
  bool is_exhausted = false;               // hundreds of draws in turn gave nothing new that fits
};

// Draws a program, builds it, runs it and adds its energy, until the data set is large enough or the job is
// cancelled. The rows do not depend on the number of jobs, or on how often it was resumed.
Collected collect_energies(const CollectionJob& job, EnergyLog& log);

}  // namespace motesmith
