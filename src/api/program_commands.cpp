#include <fmt/format.h>

#include <sstream>

#include "api/best_rules.h"
#include "api/notices.h"
#include "api/odometry_commands.h"
#include "api/tracking_commands.h"
#include "compile/emit/export_formats.h"
#include "pipeline/costing.h"
#include "pipeline/export_options.h"
#include "pipeline/handover.h"
#include "pipeline/predict.h"
#include "pipeline/trust.h"
#include "report/wording.h"
#include "task/reading.h"

namespace motesmith::api {
namespace {

// In the units of the recordings.
std::vector<double> whole_outputs(const Setup& setup, const Prediction& prediction) {
  std::vector<double> outputs(prediction.outputs.begin(), prediction.outputs.end());
  for (size_t i = 0; i < setup.output_offsets.size(); ++i) outputs.at(i) += setup.output_offsets[i];
  return outputs;
}

std::vector<std::string> answer_cells(const Setup& setup, const Prediction& prediction) {
  std::vector<std::string> cells;
  if (prediction.label) cells.push_back(*prediction.label);
  if (setup.kind == Kind::classify) {
    const std::span<const float> outputs = prediction.outputs;
    cells.push_back(
        percent(std::ranges::max(outputs.first(outputs.size() - (setup.answers_unknown ? 1 : 0)))));
    return cells;
  }
  for (const double output : whole_outputs(setup, prediction))
    cells.push_back(fmt::format("{:.{}g}", output, setup.output_offsets.empty() ? 5 : 13));
  return cells;
}

std::vector<std::string> true_labels(const Setup& setup, const Prediction& prediction) {
  std::vector<std::string> labels;
  for (size_t i = 0; i < setup.labels.size(); ++i) {
    if (prediction.outputs[i] > 0.5F) labels.push_back(setup.labels[i]);
  }
  return labels;
}

std::string events_text(const std::vector<TimedEvent>& events) {
  if (events.empty()) return "No rule fired.\n";
  const auto time = [](double seconds) { return fmt::format("{:.2f} s", seconds); };
  TextTable table{{"File", "Event", "From", "To"}};
  for (const TimedEvent& event : events)
    table.push_back({event.file, event.name,
                     event.start_s ? time(*event.start_s) : fmt::format("row {}", event.row),
                     event.end_s ? time(*event.end_s) : ""});
  std::istringstream lines(aligned(table));
  std::string text;
  for (size_t row = 0; row < table.size(); ++row) {
    std::string line;
    std::getline(lines, line);
    TextTable reasons;
    if (row > 0) {
      for (const auto& [part, standing] : events[row - 1].reasons) reasons.push_back({part, standing});
    }
    text += line + "\n" + aligned(reasons, "    ");
  }
  return text;
}

Json events_json(const std::vector<TimedEvent>& events, bool explains) {
  Json list = Json::array();
  for (const TimedEvent& event : events) {
    list.push_back({{"file", event.file},
                    {"event", event.name},
                    {"start_s", event.start_s},
                    {"end_s", event.end_s},
                    {"row", event.row}});
    if (explains) list.back()["why"] = Json::array();
    for (const auto& [part, standing] : event.reasons)
      list.back()["why"].push_back({{"part", part}, {"value", standing}});
  }
  return list;
}

}  // namespace

Answer predict(const PredictOptions& options) {
  const auto& [run, files, on, board, explains, on_warning, resamples, trusts] = options;
  if (on != "host" && on != "emulator" && on != "board")
    throw InputError("--on", fmt::format("a program cannot run on \"{}\"", on),
                     "Use host, emulator or board.");
  if (board && on == "host")
    throw InputError("--board", "the host needs no board", "Add --on emulator or --on board.");
  const Study study = Study::open(run, trusts);
  const Results results = read_results(study);
  const Setup& setup = results.setup;
  const Shipment shipment = load_shipment(study, choose_trial(results, std::nullopt, run.string()).number);
  check_best_rules(results, run);
  if (on != "host" && !board) check_board_may_run(study, on == "board");
  const std::vector<RuleOutput> outputs = rule_outputs(shipment.program);
  if (explains && outputs.empty())
    throw InputError("--explain", "this program has no rules", "Leave it out, or add [rules] to the task.");
  Notices notices(on_warning);
  const std::unique_ptr<Device> device =
      on == "host" ? nullptr
                   : open_device(load_board(board.value_or(setup.board)), on == "board", notices.teller());
  if (setup.kind == Kind::track) return predict_tracks(setup, shipment, files, device.get());
  DataOptions reading = reading_from_toml(setup.reading, setup.filter ? setup.kind : Kind::classify);
  if (resamples) {
    if (setup.rate_hz == 0) throw InputError("--resample", "the model's rate is not known", "Leave it out.");
    reading.resample_hz = setup.rate_hz;
    reading.places["data.resample_hz"] = "--resample";
  }
  if (setup.filter) return predict_paths(setup, shipment, files, reading, device.get());

  const Predictions found = predict_files(setup, shipment, files, reading, device.get(), explains);
  Json predictions = Json::array();
  TextTable table{{"File", "Start"}};
  const std::vector<std::string> headings =
      has_targets(setup.kind)
          ? setup.labels
          : std::vector<std::string>{"Label", setup.kind == Kind::anomaly ? "Score" : "Probability"};
  std::ranges::copy(headings, std::back_inserter(table[0]));
  for (const RuleOutput& output : outputs) table[0].push_back(output.name);
  const bool has_strays =
      std::ranges::any_of(found.windows, [](const Prediction& one) { return !one.out_of_range.empty(); });
  if (has_strays) table[0].emplace_back("Out of range");
  for (const Prediction& prediction : found.windows) {
    predictions.push_back(
        {{"file", prediction.file},
         {"start_s", prediction.start_s},
         {"start_row", prediction.start_row},
         {"label", prediction.label},
         {"outputs", whole_outputs(setup, prediction)},
         {"out_of_range", setup.input_ranges.empty() ? Json() : Json(prediction.out_of_range)}});
    if (setup.kind == Kind::multilabel) predictions.back()["true_labels"] = true_labels(setup, prediction);
    table.push_back({prediction.file, prediction.start_s ? fmt::format("{:.2f} s", *prediction.start_s)
                                                         : fmt::format("row {}", prediction.start_row)});
    std::ranges::copy(answer_cells(setup, prediction), std::back_inserter(table.back()));
    for (size_t i = 0; i < outputs.size(); ++i) {
      const float value = prediction.rules[i];
      predictions.back()["rules"][outputs[i].name] = outputs[i].is_truth ? Json(value != 0) : Json(value);
      table.back().push_back(!outputs[i].is_truth ? fmt::format("{:.5g}", value) : value != 0 ? "true" : "-");
    }
    if (has_strays) table.back().push_back(join(prediction.out_of_range));
  }
  Json fields{{"labels", setup.labels}, {"predictions", predictions}, {"warnings", found.warnings}};
  const auto truths = std::ranges::count(outputs, true, &RuleOutput::is_truth);
  if (!outputs.empty()) fields["events"] = events_json(found.events, explains);
  // Where all the outputs are events, they are the answer, and a line for each window would bury it.
  const std::string windows =
      truths > 0 && truths == std::ssize(outputs) ? "" : aligned(table) + (truths > 0 ? "\n" : "");
  Answer result = answer(fields, windows + (truths > 0 ? events_text(found.events) : ""));
  add_warnings(result, found.warnings);
  return result;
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
  const auto [published, steps] =
      is_whole
          ? Handover{export_trial(study, results, trial, options.out, options.name, options.format)}
          : hand_over_to_tflite(results.setup, load_shipment(study, trial.number), options.out, options.name);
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
  Answer result = answer(fields, text);
  add_warnings(result, published.warnings);
  return result;
}

}  // namespace motesmith::api
