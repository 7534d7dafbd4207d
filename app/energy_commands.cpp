#include "app/command_line.h"
#include "app/terminal.h"

namespace motesmith {

void CommandLine::add_energy_commands() {
  CLI::App* energy =
      app_.add_subcommand("energy", "Collect energies, and train or ask an estimator")->require_subcommand(1);
  CLI::App& collect = add(
      "collect", "Run random programs, and add their energies to a data set",
      [this] { return interruptible(api::collect_energy, collect_); }, energy);
  collect.add_option("SOURCE", collect_.source, "A task whose programs to draw (default: muNAS's space)");
  collect.add_option("--out", collect_.out, "The data set to start or extend, as JSON Lines")->required();
  add_board(collect, collect_.board);
  collect.add_option("--on", collect_.on, "emulator, or board for its meter")
      ->type_name("emulator|board")
      ->capture_default_str();
  collect.add_option("--rows", collect_.rows, "Rows in the whole data set")->capture_default_str();
  collect.add_option("--time", collect_.time, "Wall time for this call, such as 8h")->type_name("TIME");
  collect.add_flag("--guided", collect_.is_guided,
                   "Choose the programs that the estimator is least certain about");
  collect.add_option("--input", collect_.input, "With no task: the input's shape (default: 32x32x3)")
      ->type_name("WORD");
  collect.add_option("--classes", collect_.classes, "With no task: the outputs (default: 10)");
  collect.add_option("--data", collect_.data, "The data, in place of the task's data.path");
  collect.add_option("--ram", collect_.ram, "RAM that a program may use")->type_name("SIZE");
  collect.add_option("--flash", collect_.flash, "Flash that a program may use")->type_name("SIZE");
  collect
      .add_option("--latency", collect_.latency, "Time that a program may take (default with no task: 1s)")
      ->type_name("TIME");

  CLI::App& train = add(
      "train", "Train an estimator, with 5-fold cross-validation",
      [this] { return api::train_energy(training_); }, energy);
  train.add_option("DATA", training_.data, "Data sets of one board")->required();
  train.add_option("--out", training_.out, "The estimator's file")->required();
  train.add_option("--from", training_.from, "Another board's estimator, to fine-tune");
  train.add_option("--epochs", training_.epochs, "Passes over the rows (default: by their number)");
  for (const auto& [command, seed, jobs] : {std::tuple(&collect, &collect_.seed, &collect_.jobs),
                                            std::tuple(&train, &training_.seed, &training_.jobs)}) {
    command->add_option("--seed", *seed, "The seed")->capture_default_str();
    command->add_option("--jobs", *jobs, "Cores to use (default: all)");
  }

  CLI::App& predict = add(
      "predict", "Estimate a program's energy, with an interval",
      [this] { return api::predict_energy(estimate_); }, energy);
  predict
      .add_option("WHAT", estimate_.subject, "A .tflite file, a search's folder, or a data set to test on")
      ->required();
  predict.add_option("--trial", estimate_.trial, "A complete trial's number (default: the best)");
  add_board(predict, estimate_.board);
  add_trust(predict, estimate_.trusts);
  predict.add_option("--estimator", estimate_.estimator, "An estimator, in place of the board's");
  add_measure(energy);
}

void CommandLine::add_measure(CLI::App* energy) {
  CLI::App& measure = add(
      "measure", "Find the energy of an inference in a recorded trace",
      [this] { return api::measure_energy(trace_); }, energy);
  measure.add_option("TRACE", trace_.trace, "A CSV file of the current and the marker pin")->required();
  measure.add_option("--volts", trace_.volts, "The supply, unless a column has it");
  measure.add_option("--rate-hz", trace_.rate_hz, "The sample rate, in place of a time column");
  measure.add_option("--shunt-ohms", trace_.shunt_ohms,
                     "The resistor, if the current is a voltage across one");
  for (const auto& [flag, column] : {std::pair("--time-column", &trace_.time_column),
                                     std::pair("--current-column", &trace_.current_column),
                                     std::pair("--voltage-column", &trace_.voltage_column),
                                     std::pair("--marker-column", &trace_.marker_column)})
    measure.add_option(flag, *column, "The column's name, or its number from 1")->type_name("WORD");
  measure.add_option("--time-unit", trace_.time_unit, "Such as ms, if the column's name has no unit")
      ->type_name("WORD");
  measure.add_option("--current-unit", trace_.current_unit, "Such as uA, if the column's name has no unit")
      ->type_name("WORD");
}

}  // namespace motesmith
