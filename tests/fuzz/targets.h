#pragma once

#include "base/files.h"

// A target hands one file of any bytes to a parser. It may throw an InputError, and nothing else.
namespace motesmith::fuzz {

// The folder that holds that file, with a copy of beside/TARGET.
inline const fs::path kFolder = "input";

void rule_language(const fs::path& file);
void tuner_rules(const fs::path& file);
void task_file(const fs::path& file);
void tuning_file(const fs::path& file);
void board_file(const fs::path& file);
void unit_strings(const fs::path& file);
void tflite_model(const fs::path& file);
void stored_program(const fs::path& file);
void energy_data(const fs::path& file);
void estimator_file(const fs::path& file);
void meter_trace(const fs::path& file);
void command_output(const fs::path& file);
void file_pattern(const fs::path& file);
// As `motesmith inspect` reads the folder, or its task.toml if it has one.
void data_folder(const fs::path& file);
// As `motesmith inspect` reads the file alone.
void data_file(const fs::path& file);

// The file is what the other end of a serial port says; see scripted_port.cpp.
void ppk2_wire(const fs::path& file);
void lpm01a_wire(const fs::path& file);
void runner_wire(const fs::path& file);

// Text with one number made extreme. Empty if none was found.
std::string with_a_number_changed(std::string text, uint64_t seed);
// Sound CBOR with one number, or the length of one list, changed. Empty if `cbor` has neither.
std::string with_a_value_changed(std::string_view cbor, uint64_t seed);

// Seeds that follow the code: a program for each sample of an op, and each built-in board.
void write_sample_programs(const fs::path& corpus);
void write_builtin_boards(const fs::path& corpus);

}  // namespace motesmith::fuzz
