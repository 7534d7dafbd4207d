#include <fmt/core.h>

#include "api/answer.h"
#include "api/kinds.h"
#include "base/process.h"
#include "base/text.h"
#include "base/units.h"
#include "deploy/imported.h"
#include "display/text_table.h"
#include "energy/estimator_training.h"
#include "problem/stored_programs.h"

namespace motesmith::api {
namespace {

EnergyData joined_data(const std::vector<Path>& files) {
  if (files.empty()) throw InputError("motesmith energy train", "no data set is given", "Name one.");
  EnergyData all = read_energy_data(files[0]);
  for (size_t i = 1; i < files.size(); ++i) {
    EnergyData more = read_energy_data(files[i]);
    if (more.testbed != all.testbed)
      throw InputError(
          files[i].string(),
          fmt::format("its rows are of {}, and those before of {}", more.testbed.text(), all.testbed.text()),
          "Train on one board's rows, and carry that estimator to the other with --from.");
    std::ranges::move(more.rows, std::back_inserter(all.rows));
    std::ranges::move(more.warnings, std::back_inserter(all.warnings));
  }
  if (const int graphs = count_distinct_graphs(all.rows); graphs < kFewestEnergyGraphs)
    throw InputError(
        files[0].string(),
        fmt::format("it has {} different graphs, and training needs {}", graphs, kFewestEnergyGraphs),
        "Collect more rows.");
  if (std::ranges::adjacent_find(all.rows, std::not_equal_to(), &EnergyRow::is_measured) != all.rows.end())
    all.warnings.emplace_back(
        "measured and emulated rows are mixed, and may not agree. Train on the emulated ones, and then on "
        "the measured with --from");
  return all;
}

std::string rows_text(const Estimator& estimator) {
  std::vector<std::string> parts;
  if (estimator.measured_rows > 0) parts.push_back(with_commas(estimator.measured_rows) + " measured");
  if (estimator.emulated_rows > 0) parts.push_back(with_commas(estimator.emulated_rows) + " emulated");
  return join(parts, " and ") + " rows";
}

Json estimator_json(const Estimator& estimator) {
  return {{"board", estimator.testbed.board},
          {"runtime", estimator.testbed.runtime},
          {"measured_rows", estimator.measured_rows},
          {"emulated_rows", estimator.emulated_rows}};
}

// Adds the errors to `fields`, and gives them as a table.
std::string errors_text(const ErrorSummary& network, const ErrorSummary& ordinary,
                        const ErrorSummary& weighted, Json& fields) {
  TextTable table{{"Model", "Mean error", "95th percentile"}};
  for (const auto& [key, name, errors] :
       {std::tuple("network", "DAG network", network),
        std::tuple("mac_ordinary", "MACs, ordinary least squares", ordinary),
        std::tuple("mac_weighted", "MACs, weighted by relative error", weighted)}) {
    fields["errors"][key] = {{"mean", errors.mean}, {"p95", errors.p95}};
    table.push_back({name, percent(errors.mean), percent(errors.p95)});
  }
  return aligned(table);
}

Json prediction_json(const EnergyPrediction& found) {
  return {{"energy_uj", found.microjoules},
          {"interval_uj", {found.low_uj, found.high_uj}},
          {"unlike_training", found.strangeness.empty() ? Json() : Json(found.strangeness)}};
}

Answer with_warnings(Json fields, std::string_view text, const std::vector<std::string>& warnings) {
  fields["warnings"] = warnings;
  return answer(fields, text, warnings);
}

Path estimator_file(const EstimateOptions& options, const std::optional<Board>& board) {
  if (options.estimator) return *options.estimator;
  if (board && !board->estimator.empty()) return board->estimator;
  throw InputError(
      "--estimator", "no estimator is given",
      "Add it, or give a --board whose file has power.estimator. `motesmith energy train` makes one.");
}

Answer predict_rows(const EstimateOptions& options, const std::optional<Board>& board) {
  EnergyData data = read_energy_data(options.subject);
  if (data.rows.empty()) throw InputError(options.subject.string(), "it has no rows", "Collect some first.");
  if (board && testbed_of(*board) != data.testbed)
    throw InputError("--board", "the rows are of " + data.testbed.text(),
                     "Give that board, or only --estimator.");
  const auto predictor = open_estimator(estimator_file(options, board), data.testbed);
  const Estimator& estimator = predictor->estimator();
  Json fields = estimator_json(estimator);
  std::vector<double> network, ordinary, weighted;
  int covered = 0, unlike = 0;
  for (const EnergyRow& row : data.rows) {
    const EnergyPrediction found = predictor->predict(row.graph);
    fields["predictions"].push_back(prediction_json(found));
    network.push_back(found.microjoules);
    ordinary.push_back(estimator.ordinary.predict(row.graph));
    weighted.push_back(estimator.weighted.predict(row.graph));
    covered += found.low_uj <= row.energy_uj && row.energy_uj <= found.high_uj ? 1 : 0;
    unlike += found.strangeness.empty() ? 0 : 1;
  }
  const double coverage = covered / static_cast<double>(data.rows.size());
  fields["coverage"] = coverage;
  if (unlike > 0)
    data.warnings.push_back(
        fmt::format("{} of {} graphs are unlike the estimator's training set", unlike, data.rows.size()));
  const std::string table =
      errors_text(summarise_errors(network, data.rows), summarise_errors(ordinary, data.rows),
                  summarise_errors(weighted, data.rows), fields);
  return with_warnings(fields,
                       fmt::format("{}\n{} of {} rows lie within their 95% interval. Any that the estimator "
                                   "learned from flatter it.\n",
                                   table, percent(coverage), data.rows.size()),
                       data.warnings);
}

Answer predict_program(const EstimateOptions& options, const Board& board, const Program& program) {
  const auto predictor = open_estimator(estimator_file(options, board), testbed_of(board));
  const ResourceGraph graph = resource_graph(program.entry(kRunEntry).graph);
  const EnergyPrediction found = predictor->predict(graph);
  std::vector<std::string> warnings = estimator_warnings(predictor.get());
  if (!found.strangeness.empty())
    warnings.push_back("the graph is unlike the estimator's training set, so the interval may not hold: " +
                       found.strangeness);
  Json fields = estimator_json(predictor->estimator());
  fields.update(prediction_json(found));
  fields.update(Json{{"energy_source", "estimated"}, {"macs", count_macs(graph)}});
  return with_warnings(
      fields,
      aligned({{"Energy",
                fmt::format("{} for model_run (95% interval {} to {})", format_microjoules(found.microjoules),
                            format_microjoules(found.low_uj), format_microjoules(found.high_uj))},
               {"Source", fmt::format("estimated, from {} of {}", rows_text(predictor->estimator()),
                                      predictor->estimator().testbed.board)}}),
      warnings);
}

}  // namespace

Answer train_energy(const EstimatorTraining& options) {
  if (options.epochs.value_or(1) < 1 || options.epochs.value_or(1) > 100'000)
    throw InputError("--epochs", "out of range", "Give 1 to 100000.");
  if (options.jobs.value_or(1) < 1) throw InputError("--jobs", "out of range", "Give 1 or more.");
  check_replaceable(options.out);
  const EnergyData data = joined_data(options.data);
  const std::optional<Estimator> base =
      options.from ? std::optional(load_estimator(*options.from)) : std::nullopt;
  const TrainedEstimator trained = train_estimator(
      data,
      {base ? &*base : nullptr, options.epochs, options.seed, options.jobs.value_or(available_cores())});
  save_estimator(trained.estimator, options.out);
  Json fields = estimator_json(trained.estimator);
  fields.update(Json{{"file", options.out.string()}, {"folds", kEnergyFolds}, {"epochs", trained.epochs}});
  const std::string table = errors_text(trained.network, trained.ordinary, trained.weighted, fields);
  return with_warnings(fields,
                       fmt::format("{} of {}, in {}-fold cross-validation:\n{}\nWrote {}. To search with it, "
                                   "set estimator in the [power] table of your board file.\n",
                                   rows_text(trained.estimator), printable(data.testbed.board), kEnergyFolds,
                                   table, options.out.string()),
                       data.warnings);
}

Answer predict_energy(const EstimateOptions& options) {
  std::optional<Board> board = options.board ? std::optional(load_board(*options.board)) : std::nullopt;
  if (fs::is_directory(options.subject)) {
    const Study study = Study::open(options.subject, options.trusts);
    const Results results = read_results(study);
    const int trial = choose_trial(results, options.trial, options.subject.string()).number;
    return predict_program(options, board ? *board : load_board(results.program().board),
                           load_deployment(study, trial, handler_of(results.program().kind)).program);
  }
  if (options.trial) throw InputError("--trial", "only a search's folder has trials", "Leave it out.");
  if (lower_case(options.subject.extension().string()) != ".tflite") return predict_rows(options, board);
  if (!board) throw InputError("--board", "no board is given", "Add the one that the model would run on.");
  return predict_program(options, *board, imported_program(options.subject, *board));
}

}  // namespace motesmith::api
