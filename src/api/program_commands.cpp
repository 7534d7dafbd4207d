#include <fmt/format.h>

#include <sstream>

#include "api/best_rules.h"
#include "api/kinds.h"
#include "api/notices.h"
#include "compile/emit/c_adjustments.h"
#include "compile/emit/export_formats.h"
#include "deploy/costing.h"
#include "deploy/tflite_export.h"
#include "deploy/trust.h"
#include "display/answer.h"
#include "problem/kind_handler.h"
#include "task/reading.h"

namespace motesmith::api {

Answer predict(const PredictOptions& options) {
  const auto& [run, files, on, board, explains, on_warning, resamples, trusts, changes, normal_files] =
      options;
  if (on != "host" && on != "emulator" && on != "board")
    throw InputError("--on", fmt::format("a program cannot run on \"{}\"", on),
                     "Use host, emulator or board.");
  if (board && on == "host")
    throw InputError("--board", "the host needs no board", "Add --on emulator or --on board.");
  const Study study = Study::open(run, trusts);
  const Results results = read_results(study);
  const Trial& best = choose_trial(results, std::nullopt, run.string());
  const ProgramSetup& setup = results.program();
  const KindHandler& kind = handler_of(setup.kind);
  const Deployment deployment = load_deployment(study, best.number, kind, changes);
  check_best_rules(results, run);
  if (on != "host" && !board) check_board_may_run(study, on == "board");
  if (explains && rule_outputs(deployment.program).empty())
    throw InputError("--explain", "this program has no rules", "Leave it out, or add [rules] to the task.");
  if (!normal_files.empty() && !can_calibrate(motesmith::compile(deployment.program))) {
    throw InputError(
        "--calibrate", "this program cannot calibrate",
        "Only an anomaly detector that streams can. If an earlier release stored it, search again.");
  }
  Notices notices(on_warning);
  const std::unique_ptr<Device> device =
      on == "host" ? nullptr
                   : open_device(load_board(board.value_or(setup.board)), on == "board", notices.notifier());
  return kind.predict({setup, deployment, files, device.get(), explains, resamples, normal_files});
}

Answer predict(const Path& run, const std::vector<Path>& files, const std::string& on) {
  return predict({run, files, on});
}

Answer explain(const Path& run, const std::vector<Path>& files, const std::string& on) {
  return predict({.run = run, .files = files, .on = on, .explains = true});
}

Answer export_program(const ExportOptions& options) {
  const bool is_whole = options.format != "tflite";
  if (is_whole) export_format(options.format, options.name, {"tflite"});
  check_model_name(options.name, "--name");
  const Study study = Study::open(options.run, options.trusts);
  const Results results = read_results(study);
  const Trial& trial = choose_trial(results, options.trial, options.run.string());
  check_best_rules(results, options.run);
  check_board_may_run(study);
  const KindHandler& kind = handler_of(results.program().kind);
  const auto [published, steps] =
      is_whole
          ? TfliteExport{export_trial(study, kind, results, trial, options.out, options.name, options.format,
                                      options.changes)}
          : export_for_tflite(results.program(), load_deployment(study, trial.number, kind, options.changes),
                              options.out, options.name);
  Json fields{{"trial", trial.number},
              {"folder", options.out.string()},
              {"files", published.files},
              {"qemu", json_of(published.qemu)},
              {"warnings", published.warnings}};
  std::string text =
      fmt::format("Wrote trial {} to {} as {} files. Start at {}.\nQEMU: {}\n", trial.number,
                  options.out.string(), published.files.size(), published.start, published.qemu.detail);
  if (!is_whole) {
    fields["steps_in_c"] = steps;
    text += fmt::format(
        "{0}.tflite is the network. These steps stay in C, and {0}_run gives its input: {1}.\n"
        "The softmax after it is left to you. The trial's costs do not hold for TFLite Micro.\n",
        options.name, fmt::join(steps, ", "));
  }
  return answer(fields, text, published.warnings);
}

}  // namespace motesmith::api
