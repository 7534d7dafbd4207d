#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/units.h"
#include "display/markup.h"
#include "display/metrics.h"
#include "display/plot.h"
#include "report/sections.h"
#include "report/wording.h"

namespace motesmith {
namespace {

// With fewer units than this, their number decides an interval's width.
constexpr int kFewUnits = 20;

const Figure* leading_figure(const Results& results, const KindHandler& kind) {
  const std::string metric = kind.summary(results).leading_metric;
  return results.test_result && results.test_result->figures.contains(metric)
             ? &results.test_result->figures.at(metric)
             : nullptr;
}

std::string card(std::string_view style, std::string_view title, std::string_view value,
                 std::string_view bar_html, std::string_view note, std::string_view source) {
  return element("div", fmt::format("card {}", style),
                 element("div", "name", escaped(title)) + element("div", "value", escaped(value)) +
                     std::string(bar_html) + element("div", "note", escaped(note)) +
                     element("span", "source " + escaped(source), escaped(source))) +
         "\n";
}

std::string score_card(const Results& results, const KindHandler& kind) {
  const std::string metric = kind.summary(results).leading_metric;
  const Figure* figure = leading_figure(results, kind);
  if (!figure) {
    const double score = *results.best->score;
    return card("score", "Validation " + metric_name(results.setup.metric), percent(score), bar(0, score),
                results.test_result ? "the test data cannot give this figure" : "not tested yet",
                "validation data");
  }

  const bool is_share = !find_metric(metric) || find_metric(metric)->unit == MetricUnit::share;
  return card("score", "Test " + metric_name(metric), figure_text(metric, figure->value),
              is_share ? bar(figure->low, figure->high) : "",
              figure->low < figure->high
                  ? fmt::format("95% interval {} to {}", figure_text(metric, figure->low),
                                figure_text(metric, figure->high))
                  : "no interval",
              "unseen data");
}

std::string cost_cards(const Results& results, int stride) {
  const ProgramSetup& setup = results.program();
  const Facts& identity = results.setup.identity;
  const Costs& costs = results.best->costs.value();
  const auto stated = [&](const char* name) {
    return identity.contains(name) ? std::strtod(identity.at(name).c_str(), nullptr) : 0;
  };
  const auto cost = [](const char* title, double used, double more, double limit, const TickText& text,
                       const std::string& proviso, const std::string& source) {
    if (limit <= 0) return card("", title, text(used), element("span", "bar none", ""), "no limit", source);
    const double share = (used + more) / limit;
    return card("", title, text(used), bar(0, share),
                fmt::format("{} of {}{}", share < 0.01 ? "under 1%" : fmt::format("{:.0f}%", 100 * share),
                            text(limit), proviso),
                source);
  };
  const double latency_limit = stated("the latency limit");
  const double period_s = setup.rate_hz > 0 ? stride / setup.rate_hz : 0;
  const std::string state = bytes_tick(static_cast<double>(costs.state_bytes));
  const std::string state_note =
      costs.includes_state ? ", with " + state + " of state" : "; streaming needs " + state + " more";
  return cost("RAM", static_cast<double>(costs.ram_bytes), 0, static_cast<double>(setup.ram_limit_bytes),
              bytes_tick, costs.state_bytes > 0 ? state_note : "", costs.source) +
         cost("Flash", static_cast<double>(costs.flash_bytes), 0,
              static_cast<double>(setup.flash_limit_bytes), bytes_tick, "",
              costs.source == "estimated" ? "estimated" : "linked") +
         cost("Latency", costs.latency_s, std::max(costs.stride_s() - costs.latency_s, 0.0),
              latency_limit > 0 ? latency_limit : period_s, format_seconds,
              latency_limit > 0 ? "" : " between results", costs.source) +
         cost("Energy a result", costs.energy_uj, std::max(costs.energy_high_uj - costs.energy_uj, 0.0),
              stated("the energy limit"), format_microjoules,
              costs.energy_high_uj > 0 ? ", at its interval's top" : "",
              costs.energy_method == kByMeter ? "measured" : "estimated");
}

std::string interval_text(const Results& results) {
  const auto& [name, count] = results.test_result->units;
  if (count == 0) return "from the test data, in units that this study did not record";
  return fmt::format("for new {}, going by the {} in the test data{}", name, with_commas(count),
                     count < kFewUnits ? "; more of them would narrow it" : "");
}

std::string provenance_text(const Costs& costs) {
  const char* program = costs.source == "measured" ? "measured by running the linked firmware on the board"
                        : costs.source == "emulated"
                            ? "from the linked firmware, run on an emulator and not on a board"
                            : "estimated from the graph; nothing was built or run";
  const char* energy = costs.energy_method == kByMeter       ? "was measured by a power meter"
                       : costs.energy_method == kByEstimator ? "is predicted by the board's estimator"
                                                             : "is the cycles' time at the board's power";
  return fmt::format("{}. Energy {}{}", program, energy,
                     costs.out_of_distribution.empty() ? "" : ", and is in doubt");
}

TextTable chosen_facts(const Results& results, const KindHandler& kind, const std::vector<std::string>& names,
                       bool is_wanted) {
  TextTable kept;
  bool keeps = false;
  for (const auto& row : facts_of_best(results, kind)) {
    if (!row[0].empty()) keeps = (std::ranges::count(names, row[0]) > 0) == is_wanted;
    if (keeps) kept.push_back(row);
  }
  return kept;
}

}  // namespace

std::string facts_table(const Results& results, const KindHandler& kind,
                        const std::vector<std::string>& names) {
  return table_of(escaped(chosen_facts(results, kind, names, true)), "facts");
}

std::string headline_of(const Results& results, const KindHandler& kind) {
  const std::string metric = kind.summary(results).leading_metric;
  const Figure* figure = leading_figure(results, kind);
  return fmt::format("{}, in {} of RAM and {}",
                     figure ? figure_text(metric, figure->value) + " " + metric_name(metric) +
                                  kind.summary(results).headline_note
                            : kind.summary(results).subject,
                     format_bytes(results.best->costs.value().ram_bytes),
                     format_seconds(results.best->costs->latency_s));
}

std::string answer_section(const Results& results, const KindHandler& kind, const Deployment& deployment) {
  const Trial& best = results.best.value();
  TextTable facts;
  if (leading_figure(results, kind)) facts.push_back({"Interval", interval_text(results)});
  facts.push_back({"Costs", provenance_text(best.costs.value())});
  // Later sections give the others in full.
  std::vector<std::string> later{"RAM", "Flash", "Latency", "Energy", "Parameters"};
  if (results.test_result) later.insert(later.end(), {"Validation", "Test", "Baselines"});
  std::ranges::copy(chosen_facts(results, kind, later, false), std::back_inserter(facts));
  return element(
             "p", "lead",
             fmt::format("The search tried {} and chose trial {}: {}.",
                         results.trials.size() == 1 ? "one program"
                                                    : with_commas(std::ssize(results.trials)) + " programs",
                         best.number, element("strong", "", escaped(describe_trial(kind, best))))) +
         element("div", "cards", score_card(results, kind) + cost_cards(results, deployment.window.stride)) +
         table_of(escaped(facts), "facts");
}

}  // namespace motesmith
