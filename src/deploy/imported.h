#pragma once

#include "deploy/costing.h"
#include "deploy/publish.h"

namespace motesmith {

struct ImportJob {
  fs::path model, folder;
  std::string name, board;
  ResourceBudget budget;   // if it counts the state, the model slides along its time axis
  OptimiseOptions passes;  // `after_pass` also gets the graph as imported
  std::string format = "c";
};

struct Imported {
  std::vector<TensorType> inputs, outputs;
  int64_t multiplications = 0;  // in the file's layers
  Costing costing;
  Published published;
  std::vector<std::string> warnings;

  struct Sliding {
    int window, stride;    // in frames
    std::string obstacle;  // the first layer that is computed whole for each result, and why
  };
  std::optional<Sliding> sliding;
};

// The model as it would ship with this much RAM.
Program imported_program(const fs::path& model, const Board& board);

// Compiles a .tflite file, runs it on the device with random inputs, and exports it. Throws NothingFits, and
// writes nothing, if it is over a limit.
Imported compile_imported(const ImportJob& job);

}  // namespace motesmith
