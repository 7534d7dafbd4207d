#include "fuzz/targets.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/units.h"
#include "data/inspect.h"
#include "data/tracking/tracking_data.h"
#include "energy/estimator.h"
#include "graph/print.h"
#include "graph/program_file.h"
#include "import/tflite/import_tflite.h"
#include "ops/registry.h"
#include "ops/samples.h"
#include "rules/params.h"
#include "rules/streams.h"
#include "search/strategies/symptoms.h"
#include "target/board.h"
#include "target/board_text.h"
#include "target/meters/trace_file.h"
#include "task/task.h"
#include "task/tuning_file.h"
#include "trials/command_output.h"

namespace motesmith::fuzz {
namespace {

void inspect_task(const Task& task) {
  if (task.data.target_type == TargetType::boxes) {
    load_tracking_data(task.data, std::nullopt);
  } else {
    inspect(task.data);
  }
}

}  // namespace

void rule_language(const fs::path& file) {
  const rules::Script script = rules::parse({file, read_file(file)});
  rules::Translation rules(rules::with_values(script, rules::values_of(script)), rules::small_vocabulary());
  const Graph follow = rules.reasoning(script.names_of(rules::Statement::Kind::output)).follow;
  std::vector<std::vector<float>> inputs;
  std::vector<const void*> addresses;
  for (const Value& input : follow.inputs)
    addresses.push_back(inputs.emplace_back(input->type.count(), 0.5F).data());
  Interpreter(compile(follow)).call(kRunEntry, addresses);
  for (const std::string& layer : script.names_of(rules::Statement::Kind::layer))
    rules.layer(layer, ops::input("x", floats({4})), std::vector(script.find(layer)->arguments.size() - 1, 2),
                [](const std::string&, const Shape& shape, double, double) { return ops::zeros(shape); });
}

void tuner_rules(const fs::path& file) {
  const Observation trial{.score = 0.5, .usage = {{"ram", 2}}, .curves = {{3, 2, 1}, {3, 2, 4}, 0.9, 0.5}};
  const LogicProgram::Facts facts = facts_about(trial);
  const LogicProgram program(parse_clauses({file, read_file(file)}), facts);
  for (const Clause& clause : program.clauses()) {
    const double chance = program.probability(clause.head, facts);
    ensure(chance >= 0 && chance < 1.001, "a chance is from 0 to 1");
  }
}

void task_file(const fs::path& file) {
  Task task = load_task(file);
  // Whatever path it names, only our own few files are read.
  task.data.path = kFolder / "data";
  inspect_task(task);
}

void tuning_file(const fs::path& file) { load_tuning(file); }
void board_file(const fs::path& file) { load_board(file); }

void unit_strings(const fs::path& file) {
  const std::string text = read_file(file);
  if (text.empty()) return;
  constexpr std::array kParsers{parse_seconds, parse_microjoules, parse_milliamps, parse_milliamp_hours};
  // The first byte chooses the quantity.
  const size_t choice = static_cast<unsigned char>(text[0]) % (kParsers.size() + 1);
  const std::string amount = text.substr(1);
  const double value = choice < kParsers.size() ? kParsers[choice](amount, file)
                                                : static_cast<double>(parse_bytes(amount, file));
  ensure(value > 0 && std::isfinite(value), "an amount is positive and finite");
}

void tflite_model(const fs::path& file) { to_string(import_tflite(to_bytes(read_file(file)), file)); }

// It is not run: a study may hold the user's own C, and so is trusted to hold sound tables.
void stored_program(const fs::path& file) {
  to_string(load_program(to_bytes(read_file(file)), find_op, file));
}

void energy_data(const fs::path& file) {
  for (const EnergyRow& row : read_energy_data(file).rows) {
    count_macs(row.graph);
    ensure(EncodedGraph(row.graph, {"conv"}).nodes.size() == row.graph.size(), "each node is encoded");
  }
}

// Without the right hash in front, nothing would reach the parser.
void estimator_file(const fs::path& file) {
  const std::string contents = read_file(file);
  fs::remove(file);
  write_file(file, fmt::format("motesmith-estimator 1 {}\n{}", hash_digits(hash_text(contents)), contents));
  load_estimator(file);
}

void meter_trace(const fs::path& file) {
  const bool gives_volts = read_file(file).find("Voltage") == std::string::npos;
  measure_trace_file(file, {.volts = gives_volts ? std::optional(3.3) : std::nullopt});
}

void command_output(const fs::path& file) {
  for (const auto& [name, value] : parse_command_output(read_file(file)).measures)
    ensure(std::isfinite(value), "a measure is finite");
}

void file_pattern(const fs::path& file) { inspect(DataOptions{.path = kFolder, .files = read_file(file)}); }

void data_folder(const fs::path& /*file*/) {
  inspect_task(load_task(fs::exists(kFolder / "task.toml") ? kFolder / "task.toml" : kFolder));
}

void data_file(const fs::path& file) { inspect_task(load_task(file)); }

void write_sample_programs(const fs::path& corpus) {
  for (const Sample& sample : samples()) {
    const Value x = ops::input("x", floats({9, 3}));
    const Bytes saved = save_program({{{kRunEntry, {{x}, {sample.build(x)}}}}});
    write_file(corpus / sample.name, {reinterpret_cast<const char*>(saved.data()), saved.size()});
  }
}

void write_builtin_boards(const fs::path& corpus) {
  for (const std::string& name : builtin_board_names())
    write_file(corpus / name, builtin_board_file(name).text);
}

}  // namespace motesmith::fuzz
