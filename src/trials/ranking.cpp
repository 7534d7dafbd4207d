#include "trials/ranking.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"

namespace motesmith {

Measures measures_of(const Trial& trial) {
  Measures measures = trial.measures;
  if (trial.score) measures[kScore] = *trial.score;
  if (const std::optional<Costs>& costs = trial.costs) {
    // A version 3 study ranked its trials without their streaming state. Ranking it the same way keeps the
    // winner that it tested.
    const int64_t unranked_bytes = costs->lacks_stride() && costs->includes_state ? costs->state_bytes : 0;
    measures["ram"] = static_cast<double>(costs->ram_bytes - unranked_bytes);
    measures["flash"] = static_cast<double>(costs->flash_bytes);
    measures["latency"] = costs->latency_s;
    measures["energy"] = costs->energy_uj;
  }
  return measures;
}

double merit_of(const Goal& goal, const Trial& trial) {
  Measures measures = measures_of(trial);
  if (trial.ranking_score && goal.method == Goal::Method::weights && goal.is_score_alone())
    measures[kScore] = *trial.ranking_score;
  return goal.merit(measures);
}

double mean_usage(const Trial& trial) {
  if (!trial.costs) return 0;
  double total = 0;
  for (const auto& [limit, share] : trial.usage) total += share / static_cast<double>(trial.usage.size());
  return total;
}

void apply_limits(const Goal& goal, Trial& trial) {
  constexpr double kMostUsage = 1e300;  // so that it can be stored
  const Measures measures = measures_of(trial);
  std::vector<Aim> aims = goal.aims;
  for (const auto& [name, value] : trial.measures) {
    if (name.starts_with(kConstraintPrefix)) aims.push_back({.name = name, .limit = 0});
  }
  for (const Aim& aim : aims) {
    if (!aim.limit || !measures.contains(aim.name)) continue;
    const double value = measures.at(aim.name);
    const double share = trial.usage[aim.name] = std::min(aim.usage(value), kMostUsage);
    if (share <= 1 || trial.state == TrialState::infeasible || trial.state == TrialState::stopped) continue;
    trial.state = TrialState::infeasible;
    trial.detail = fmt::format("{}: it is {:g}, and the limit is {:g}", aim.name, value, *aim.limit);
  }
}

std::vector<Trial> ranked(const Goal& goal, std::vector<Trial> trials) {
  std::vector<std::tuple<double, double, int64_t, int, Trial*>> keys;
  for (Trial& trial : trials) {
    if (trial.state != TrialState::complete) continue;
    keys.emplace_back(-merit_of(goal, trial), mean_usage(trial), trial.costs ? trial.costs->cycles : 0,
                      trial.number, &trial);
  }
  std::ranges::sort(keys);
  std::vector<Trial> ranking(keys.size());
  std::ranges::transform(keys, ranking.begin(),
                         [](const auto& key) { return std::move(*std::get<Trial*>(key)); });
  return ranking;
}

std::vector<Trial> pareto_front(const Goal& goal, const std::vector<Trial>& ranking) {
  std::vector<Gains> gains(ranking.size());
  std::ranges::transform(ranking, gains.begin(),
                         [&](const Trial& trial) { return goal.gains(measures_of(trial)); });
  std::vector<Trial> front;
  for (const size_t member : non_dominated(gains)) front.push_back(ranking[member]);
  return front;
}

Results read_results(const Study& study) {
  Results results{study.setup(), study.trials()};
  const std::map<int, TestResult> test_results = study.test_results();
  const auto trial_numbered = [&](int number) {
    return std::ranges::find(results.trials, number, &Trial::number);
  };
  for (const auto& [number, test_result] : test_results) {
    const auto trial = trial_numbered(number);
    if (test_result.objection.empty() || trial == results.trials.end()) continue;
    *trial = {number, TrialState::infeasible, trial->params, std::nullopt,
              {},     test_result.costs,      trial->usage};
    trial->detail = test_result.objection;
  }
  const Goal& goal = results.setup.goal;
  std::vector<Trial> ranking = ranked(goal, results.trials);
  if (ranking.empty()) return results;
  results.front = pareto_front(goal, ranking);
  // Of points that tie in the first aim, one may dominate another.
  Trial& best = results.best.emplace(goal.method != Goal::Method::pareto ? ranking[0] : results.front[0]);
  // The ranking score may prefer a trial that another dominates in the plain score.
  if (std::ranges::count(results.front, best.number, &Trial::number) == 0)
    results.front.insert(results.front.begin(), best);
  if (const auto& program = results.setup.program; program && program->battery && program->rate_hz > 0)
    results.period_s = study.artifact(best.number).stride / program->rate_hz;
  if (test_results.contains(best.number)) {
    results.test_result = test_results.at(best.number);
    trial_numbered(best.number)->costs = best.costs = results.test_result->costs;
    std::ranges::replace_if(
        results.front, [&](const Trial& trial) { return trial.number == best.number; }, best);
  }
  std::vector<Measures> measures(ranking.size());
  std::ranges::transform(ranking, measures.begin(), measures_of);
  results.hypervolume = goal.hypervolume(measures);
  return results;
}

// A small test has a wide interval whatever the program, so a large gain in validation counts too.
bool is_no_better_than_constant(const Results& results) {
  if (!results.test_result) return false;
  const std::string& metric = results.setup.metric;
  const TestResult& test = *results.test_result;
  const auto constant = std::ranges::find(test.baselines, kConstantBaseline, &Baseline::name);
  if (constant == test.baselines.end() || !test.figures.contains(metric) || !constant->test.contains(metric))
    return false;
  const Figure& own = test.figures.at(metric);
  const double bar = constant->test.at(metric).value;
  return own.value <= bar || (own.low <= bar && *results.best->score < (1 + constant->score) / 2);
}

void explain_no_winner(const Results& results, const char* remedy_for_failures) {
  const std::vector<Trial>& trials = results.trials;
  if (trials.empty())
    throw InputError("the search", "it ended before any trial finished",
                     "Let it run, or give it a longer --time; the same command resumes it.");
  const auto overshoot = [](const Trial& trial) {
    return trial.state == TrialState::infeasible ? worst_usage(trial.usage) : INFINITY;
  };
  const Trial& nearest = *std::ranges::min_element(trials, {}, overshoot);

  if (nearest.state != TrialState::infeasible) {
    throw NothingFits(fmt::format("none of {} trials gave a result. Trial {} {}: {}\n  {}", trials.size(),
                                  nearest.number, to_string(nearest.state), nearest.detail,
                                  remedy_for_failures));
  }
  const std::string binding = nearest.detail.substr(0, nearest.detail.find(':'));
  const bool is_cost = nearest.costs && binding != kScore && !nearest.measures.contains(binding);
  throw NothingFits(
      fmt::format("none of {} trials fits. The nearest, number {}, is over in {}\n  Ease that limit, {}or "
                  "search for longer.",
                  trials.size(), nearest.number, nearest.detail,
                  is_cost ? "use a shorter window or fewer channels, " : ""));
}

}  // namespace motesmith
