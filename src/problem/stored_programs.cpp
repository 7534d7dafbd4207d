#include "problem/stored_programs.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "base/text.h"
#include "compile/executable.h"
#include "deploy/costing.h"
#include "deploy/synthetic_inputs.h"
#include "deploy/trust.h"
#include "graph/program_file.h"
#include "ops/registry.h"
#include "problem/kind_handler.h"
#include "problem/param_changes.h"

namespace motesmith {
namespace {

// The trial's stored costs. A version 3 study has none for a stride, so its export is then run on the
// emulator, if that is possible.
Costs costs_of_export(const ProgramSetup& setup, const Deployment& deployment, const ExportOptions& options,
                      const Costs& stored) try {
  if (!stored.lacks_stride() || stored.source != "emulated") return stored;
  ResourceBudget budget = budget_on(load_board(setup.board), {});
  const std::unique_ptr<Device> device = device_for(budget.board);
  if (!device) return stored;
  budget.counts_state = true;
  budget.period_s = setup.rate_hz > 0 ? deployment.window.stride / setup.rate_hz : 0;
  budget.estimator = estimator_of(budget.board);
  Workload workload = workload_of(deployment.program, options.self_test_windows.at(0));
  workload.windows = options.self_test_windows;
  const Costing costing =
      cost_program(budget, device.get(), deployment.program, deployment.options, std::move(workload));
  return costing.excess.empty() && costing.fault.empty() ? costing.costs.value() : stored;
} catch (const InputError&) {
  // A study outlives the board file that it was searched with.
  return stored;
}

// Only the winner was tested.
std::vector<std::string> score_lines(const Results& results, const Trial& trial) {
  std::vector<std::string> lines;
  const auto figures = results.test_result && results.best->number == trial.number
                           ? results.test_result->figures
                           : std::map<std::string, Figure>();
  if (const auto figure = figures.find(results.setup.metric); figure != figures.end()) {
    lines.push_back(fmt::format("Test {} {:.4f}, with a 95% interval of {:.4f} to {:.4f}.", figure->first,
                                figure->second.value, figure->second.low, figure->second.high));
  }
  if (!figures.empty() && is_no_better_than_constant(results))
    lines.emplace_back("Warning: the test does not show that this program is better than a constant answer.");
  lines.push_back("Split " + results.program().split_method + ".");
  for (const std::string& warning : results.setup.warnings) lines.push_back("Warning: " + warning);
  return lines;
}

}  // namespace

Deployment load_deployment(const Study& study, int trial, const KindHandler& kind,
                           const std::vector<std::string>& changes) {
  Artifact artifact = study.artifact(trial);
  const std::string place = fmt::format("study.db, trial {}", trial);
  Program program = load_program(artifact.program, find_op, place);
  const ProgramSetup setup = study.setup().program.value();
  ExportOptions options = kind.export_options(setup, program, artifact.stride);
  check_program_may_run(study, program, options);
  if (!changes.empty()) {
    const std::vector<Trial> trials = study.trials();
    program = with_param_changes(std::move(program), changes,
                                 std::ranges::find(trials, trial, &Trial::number)->rules);
  }
  const std::optional<Graph> twin =
      program.has(kTwinEntry) ? std::optional(program.entry(kTwinEntry).graph) : std::nullopt;
  std::erase_if(program.entries, [](const Entry& entry) { return entry.name == kTwinEntry; });
  const TensorType window = program.entry(kRunEntry).graph.inputs.at(0)->type;
  const auto is_whole = [&](const Bytes& sample) { return std::ssize(sample) == window.bytes(); };
  if (artifact.stride < 1 || artifact.sample_windows.empty() ||
      !std::ranges::all_of(artifact.sample_windows, is_whole)) {
    throw InputError(place, "its windows do not match its program", "Restore the study from a copy.");
  }

  return {program,
          for_device(program, setup.target, setup.ram_limit_bytes, setup.counts_state),
          {window.rows(), artifact.stride},
          std::move(artifact.sample_windows),
          twin,
          std::move(options)};
}

const Trial& choose_trial(const Results& results, std::optional<int> number, const std::string& place) {
  if (!results.setup.program)
    throw InputError(place, "this study tuned a command, so it has no program",
                     "`motesmith show` gives its best parameters.");
  if (!results.best)
    throw InputError(place, "the study has no complete trial", "Run the search again to extend it.");
  if (!number) return *results.best;
  const auto trial = std::ranges::find(results.trials, *number, &Trial::number);
  if (trial != results.trials.end() && trial->state == TrialState::complete) return *trial;
  throw InputError(place,
                   trial == results.trials.end()
                       ? fmt::format("the study has no trial {}", *number)
                       : fmt::format("trial {} has no program: it is {} ({})", *number,
                                     to_string(trial->state), trial->detail),
                   "Choose a complete trial. `motesmith show` lists them.");
}

Published export_trial(const Study& study, const KindHandler& kind, const Results& results,
                       const Trial& trial, const fs::path& folder, const std::string& name,
                       const std::string& format, const std::vector<std::string>& changes) {
  const Deployment deployment = load_deployment(study, trial.number, kind, changes);
  ExportOptions options = deployment.options;
  options.name = name;
  options.format = format;
  options.self_test_windows = self_test_windows(deployment.program, deployment.sample_windows);
  const std::string note = kind.summary(results).validation_note;
  options.notes = {fmt::format("Trial {}: {}. Validation {} {:.4f}{}.", trial.number,
                               describe_trial(kind, trial), results.setup.metric, *trial.score,
                               note.empty() ? "" : "," + note)};
  options.score_lines = score_lines(results, trial);
  const ProgramSetup& setup = results.program();
  add_costs(options,
            kind.has_input_dependent_cost() ? *trial.costs
                                            : costs_of_export(setup, deployment, options, *trial.costs),
            setup.board_name);
  std::istringstream rules(trial.rules);
  for (std::string line; std::getline(rules, line);) {
    if (line.find_first_not_of(" \t\r") != std::string::npos)
      options.notes.push_back("  " + line.substr(0, line.find('\r')));
  }
  if (!changes.empty()) {
    const std::string line =
        fmt::format("Exported with {}. The scores are for the values that were tuned.", join(changes));
    options.notes.push_back(line);
    options.score_lines.push_back(line);
  }
  if (!deployment.program.has(kPushEntry))
    options.notes.push_back(
        "The input is an image's pixels, row by row from the top left, with its channels interleaved.");
  return publish(deployment.program, options, setup.board, folder);
}

}  // namespace motesmith
