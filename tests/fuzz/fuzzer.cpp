// libFuzzer's entry, for the target that FUZZ_TARGET names. With none, it lists them. `run` is its driver.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "base/error.h"
#include "fuzz/targets.h"

namespace motesmith::fuzz {
namespace {

struct FuzzTarget {
  std::string_view name;  // also of its folders in seeds/ and beside/
  const char* file;       // where in kFolder the bytes go
  void (*read)(const fs::path& file);
  void (*write_seeds)(const fs::path& corpus) = nullptr;
};

constexpr FuzzTarget kTargets[] = {
    {"rules", "my.rules", rule_language},
    {"tuner_rules", "tuner.pl", tuner_rules},
    {"task", "task.toml", task_file},
    {"tuning", "space.toml", tuning_file},
    {"board", "board.toml", board_file, write_builtin_boards},
    {"units", "amount", unit_strings},
    {"tflite", "model.tflite", tflite_model},
    {"program", "program.cbor", stored_program, write_sample_programs},
    {"energy_data", "rows.jsonl", energy_data},
    {"estimator", "estimator.cbor", estimator_file},
    {"trace", "trace.csv", meter_trace},
    {"ppk2", "wire", ppk2_wire},
    {"lpm01a", "wire", lpm01a_wire},
    {"runner", "wire", runner_wire},
    {"command_output", "output", command_output},
    {"pattern", ".pattern", file_pattern},
    {"csv", "walk.1.csv", data_file},
    {"resampled", "walk.1.csv", data_folder},
    {"sensor_file", "walk.1_gyro.csv", data_folder},
    {"json", "walk.1.json", data_file},
    {"cbor", "walk.1.cbor", data_file},
    {"manifest", "info.labels", data_folder},
    {"ts", "toy_TRAIN.ts", data_file},
    {"archive", "takes.zip", data_file},
    {"npy", "walk.1.npy", data_file},
    {"wav", "yes.1.wav", data_file},
    {"image", "cat.1.png", data_file},
    {"label_file", "labels.csv", data_folder},
    {"label_track", "yard.txt", data_folder},
    {"label_studio", "export.json", data_folder},
    {"annotations", "2025-01-05/Annotation.csv", data_folder},
    {"window_rows", "rows.csv", data_folder},
    {"ucr", "toy_TRAIN.tsv", data_file},
    {"label_array", "y_train.npy", data_folder},
    {"boxes", "hall/gt/gt.txt", data_folder},
    {"detections", "hall/det/det.txt", data_folder},
    {"sequence_info", "hall/seqinfo.ini", data_folder},
    {"truth", "first/truth.csv", data_folder},
    {"fixes", "first/gps.csv", data_folder},
};

const FuzzTarget* chosen = nullptr;

}  // namespace
}  // namespace motesmith::fuzz

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  using namespace motesmith::fuzz;
  const char* name = std::getenv("FUZZ_TARGET");
  chosen = std::ranges::find(kTargets, name ? name : "", &FuzzTarget::name);
  if (chosen == std::end(kTargets)) {
    for (const FuzzTarget& target : kTargets) std::cout << target.name << "\n";
    std::exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  std::filesystem::create_directories((kFolder / chosen->file).parent_path());
  if (chosen->write_seeds) chosen->write_seeds("corpus");
  return 0;
}

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  using namespace motesmith::fuzz;
  const std::string input(data, data + size);
  const std::string changed = seed % 2 == 0 ? ""
                              : std::string_view(chosen->file).ends_with(".cbor")
                                  ? with_a_value_changed(input, seed)
                                  : with_a_number_changed(input, seed);
  if (changed.empty() || changed.size() > most) return LLVMFuzzerMutate(data, size, most);
  return changed.copy(reinterpret_cast<char*>(data), most);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace motesmith::fuzz;
  static const std::filesystem::path file = kFolder / chosen->file;
  // Truncating a file makes some file systems wait for the disk.
  std::filesystem::remove(file);
  std::ofstream(file, std::ios::binary)
      .write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
  try {
    chosen->read(file);
  } catch (const motesmith::InputError& refusal) {
    if (std::getenv("FUZZ_REFUSALS")) std::cerr << "refused: " << refusal.what() << "\n";
  }
  return 0;
}
