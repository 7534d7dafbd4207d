#include "deploy/energy_pricing.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"

namespace motesmith {
namespace {

// Raise this whenever a kernel's speed changes, since estimators are then stale. tests/stored fails when that
// is due.
constexpr int kKernelEdition = 2;

void reprice(const char* method, double run_uj, double high_uj, double idle_mw, double run_share,
             Costs& costs) {
  costs.energy_method = method;
  costs.energy_uj = run_uj / run_share;
  costs.energy_high_uj = high_uj / run_share;
  costs.idle_uj = idle_mw * 1e3 * costs.stride_s();
}

}  // namespace

Testbed testbed_of(const Board& board) {
  const FlashTiming& flash = board.flash_timing;
  return {
      fmt::format("{} at {:g} MHz ({} wait states{}{}{})", board.chip,
                  static_cast<double>(board.clock_hz) / 1e6, flash.wait_states,
                  flash.prefetch ? ", prefetch" : "", flash.code_cache.lines > 0 ? ", code cache" : "",
                  flash.data_cache.lines > 0 ? ", data cache" : ""),
      fmt::format("Motesmith's kernels, edition {} ({})", kKernelEdition, join(board.compiler_flags, " "))};
}

std::shared_ptr<const EnergyPredictor> open_estimator(const fs::path& file, const Testbed& wanted) {
  Estimator estimator = load_estimator(file);
  if (estimator.testbed != wanted) {
    throw InputError(
        file.string(),
        fmt::format("the estimator is of {}, and cannot price {}", estimator.testbed.text(), wanted.text()),
        "Collect a few dozen rows there, and give this estimator to `motesmith energy train` as --from.");
  }
  return std::make_shared<EnergyPredictor>(std::move(estimator));
}

std::shared_ptr<const EnergyPredictor> estimator_of(const Board& board) {
  return board.estimator.empty() ? nullptr : open_estimator(board.estimator, testbed_of(board));
}

std::vector<std::string> estimator_warnings(const EnergyPredictor* predictor) {
  if (!predictor || predictor->estimator().emulated_rows == 0) return {};
  return {
      "the estimator learned from emulated rows, so it knows no more than cycles times the board's power"};
}

void price_by_estimator(const EnergyPredictor& predictor, const Program& program, double run_share,
                        Costs& costs) {
  const EnergyPrediction found = predictor.predict(resource_graph(program.entry(kRunEntry).graph));
  const Costs by_power = costs;
  reprice(kByEstimator, found.microjoules, found.high_uj, predictor.estimator().idle_mw, run_share, costs);
  costs.out_of_distribution = found.strangeness;
  // A search would exploit whatever the estimator underrates, so an out-of-distribution graph gets the higher
  // of the two energies.
  if (found.strangeness.empty() || costs.energy_uj >= by_power.energy_uj) return;
  reprice(kByPower, by_power.energy_uj, std::max(by_power.energy_uj, costs.energy_high_uj), 0, 1, costs);
}

void price_by_meter(const MeteredEnergy& metered, double run_share, Costs& costs) {
  reprice(kByMeter, metered.microjoules, metered.microjoules + metered.margin_uj, metered.idle_mw, run_share,
          costs);
}

}  // namespace motesmith
