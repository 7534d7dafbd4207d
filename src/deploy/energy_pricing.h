#pragma once

#include "deploy/proxies.h"
#include "energy/estimator.h"
#include "target/meter.h"

// Where a program's energy comes from, if not from its cycles and the board's power.
namespace motesmith {

// Names this board and our kernels, as an estimator must match them.
Testbed testbed_of(const Board& board);

// Throws an InputError unless the estimator in `file` is of `wanted`.
std::shared_ptr<const EnergyPredictor> open_estimator(const fs::path& file, const Testbed& wanted);
// The one that the board's file names, or null.
std::shared_ptr<const EnergyPredictor> estimator_of(const Board& board);
std::vector<std::string> estimator_warnings(const EnergyPredictor* predictor);

// An estimator and a meter both know only the `run` entry. It has `run_share` of a stride's cycles, and the
// other cycles are taken to draw the same power.
void price_by_estimator(const EnergyPredictor& predictor, const Program& program, double run_share,
                        Costs& costs);
void price_by_meter(const MeteredEnergy& metered, double run_share, Costs& costs);

}  // namespace motesmith
