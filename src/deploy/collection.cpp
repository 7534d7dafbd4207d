#include "deploy/collection.h"

#include <fmt/core.h>

#include "base/cancel.h"
#include "base/parallel.h"
#include "energy/estimator_training.h"

namespace motesmith {
namespace {

// Programs are sampled in rounds. A guided collection ranks each round by the estimator's uncertainty, and
// runs only the first few.
constexpr int kRoundDraws = 128, kGuidedRows = 12, kGuidingEpochs = 60, kMostEmptyRounds = 4;

constexpr const char *kOverLimit = "over a limit", *kRepeated = "the same graph as an earlier one";

struct SampledProgram {
  int64_t number = 0;
  std::optional<MeasurementJob> job;
  ResourceGraph graph;
  std::string refusal;
  std::optional<EnergyRow> row;
};

class Collector {
 public:
  Collector(const CollectionJob& job, EnergyLog& log)
      : job_(job), log_(log), origin_(fmt::format("{}, seed {}", job.source.name, job.seed)) {}

  Collected run() try {
    int64_t round = 0;
    for (const EnergyRow& row : rows()) round = std::max(round, round_of(row));
    for (int empty_rounds = 0; !is_full(); ++round) {
      const int before = result_.added;
      run_round(round);
      empty_rounds = result_.added > before ? 0 : empty_rounds + 1;
      result_.is_exhausted = empty_rounds > kMostEmptyRounds;
      if (result_.is_exhausted) break;
    }
    return result_;
  } catch (const Cancelled&) {
    return result_;
  }

 private:
  const std::vector<EnergyRow>& rows() const { return log_.data().rows; }
  bool is_full() const { return std::ssize(rows()) >= job_.rows; }
  int64_t round_of(const EnergyRow& row) const { return row.origin == origin_ ? row.draw / kRoundDraws : -1; }
  bool is_known(const ResourceGraph& graph) const {
    return std::ranges::count(rows(), graph, &EnergyRow::graph) > 0;
  }

  void generate(SampledProgram& drawn) const try {
    throw_if_cancelled(job_.cancel);
    std::optional<MeasurementJob> job = job_.source.draw(derive_seed(job_.seed, drawn.number));
    if (!job || !fits_by_estimate(job->budget, job->program)) {
      drawn.refusal = kOverLimit;
      return;
    }
    drawn.graph = resource_graph(job->program.entry(kRunEntry).graph);
    drawn.job = std::move(job);
  } catch (const TooLarge&) {
    drawn.refusal = kOverLimit;
  }

  void profile(SampledProgram& drawn) const {
    const MeasurementJob job = std::exchange(drawn.job, std::nullopt).value();
    const Costing costing = cost_program(job.budget, job_.device, job.program, job.options,
                                         {.windows = {job.window}, .cancel = job_.cancel});
    if (!costing.excess.empty() || !costing.fault.empty() || costing.differs_from_host) {
      drawn.refusal = costing.excess.empty() ? "did not run as on the host" : kOverLimit;
      return;
    }
    const Costs& costs = costing.costs.value();
    const MeteredEnergy energy =
        costing.metered.value_or(MeteredEnergy{job.budget.board.microjoules(costs.cycles)});
    if (energy.microjoules <= energy.margin_uj) {
      drawn.refusal = "lost in the meter's noise";
      return;
    }
    drawn.row = {drawn.graph,      energy.microjoules, costing.metered.has_value(),
                 energy.margin_uj, energy.idle_mw,     costs.cycles,
                 origin_,          drawn.number};
  }

  // Puts the most uncertain first. Without enough rows to train an estimator on, the order stays as it is.
  void rank(std::vector<SampledProgram>& draws, int64_t round) const {
    EnergyData known;
    std::ranges::copy_if(rows(), std::back_inserter(known.rows),
                         [&](const EnergyRow& row) { return round_of(row) < round; });
    if (count_distinct_graphs(known.rows) < kFewestEnergyGraphs) return;
    in_parallel(kRoundDraws, job_.jobs, [&](int i) { generate(draws[i]); });
    const EnergyPredictor predictor(
        train_estimator(known, {.epochs = kGuidingEpochs, .seed = job_.seed, .jobs = job_.jobs}).estimator);
    std::map<int64_t, double> uncertainties;
    for (const SampledProgram& drawn : draws)
      uncertainties[drawn.number] = drawn.job ? predictor.predict(drawn.graph).disagreement : -1;
    std::ranges::stable_sort(draws, std::greater(),
                             [&](const SampledProgram& drawn) { return uncertainties.at(drawn.number); });
  }

  void run_round(int64_t round) {
    std::vector<SampledProgram> draws(kRoundDraws);
    for (int i = 0; i < kRoundDraws; ++i) draws[i].number = round * kRoundDraws + i;
    const auto taken = [&] {
      return std::ranges::count_if(rows(), [&](const EnergyRow& row) { return round_of(row) == round; });
    };
    const auto is_over = [&] { return is_full() || (job_.is_guided && taken() >= kGuidedRows); };
    if (is_over()) return;
    if (job_.is_guided) rank(draws, round);
    // Skips the programs that an earlier, interrupted collection already handled.
    const auto last = std::find_if(draws.rbegin(), draws.rend(), [&](const SampledProgram& drawn) {
      return std::ranges::any_of(
          rows(), [&](const EnergyRow& row) { return row.origin == origin_ && row.draw == drawn.number; });
    });
    draws.erase(draws.begin(), last.base());

    std::mutex mutex;
    std::vector<bool> is_done(draws.size());
    size_t next = 0;
    const auto while_locked = [&](const auto& look) {
      const std::scoped_lock lock(mutex);
      return look();
    };
    in_parallel(static_cast<int>(draws.size()), job_.jobs, [&](int i) {
      if (while_locked(is_over)) return;
      SampledProgram& drawn = draws[i];
      if (!drawn.job && drawn.refusal.empty()) generate(drawn);
      if (drawn.job && !while_locked([&] { return is_known(drawn.graph); })) profile(drawn);
      const std::scoped_lock lock(mutex);
      for (is_done[i] = true; next < draws.size() && is_done[next] && !is_over(); ++next)
        accumulate(draws[next]);
    });
  }

  void accumulate(const SampledProgram& drawn) {
    if (!drawn.row || is_known(drawn.graph)) {
      ++result_.passed_over[drawn.refusal.empty() ? kRepeated : drawn.refusal];
      return;
    }
    log_.add(*drawn.row);
    ++result_.added;
    job_.on_row(*drawn.row, static_cast<int>(rows().size()));
  }

  const CollectionJob& job_;
  EnergyLog& log_;
  std::string origin_;
  Collected result_;
};

}  // namespace

Collected collect_energies(const CollectionJob& job, EnergyLog& log) { return Collector(job, log).run(); }

}  // namespace motesmith
