// For comparison with TFLite Micro. Examples come as raw bytes on standard input, and outputs leave likewise.
//   print MODEL                  the graph as imported
//   run MODEL BOARD [WORKSPACE]  the optimised graph, on a board or on "host"
//   export MODEL SEED            writes a random network, and runs it on the host
#include <iostream>

#include "base/error.h"
#include "compile/emit/c_export.h"
#include "compile/interpreter.h"
#include "compile/passes/optimise.h"
#include "graph/print.h"
#include "import/tflite/export_tflite.h"
#include "import/tflite/import_tflite.h"
#include "target/device.h"
#include "tflite/networks.h"

namespace motesmith {
namespace {

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Bytes read_input(const Value& input) {
  Bytes bytes(input->type.bytes());
  ensure(std::cin.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)).good(),
         "an input is cut off");
  return bytes;
}

void run_on_host(const Graph& graph) {
  Interpreter host(compile(graph));
  while (std::cin.peek() != EOF) {
    std::vector<Bytes> inputs(graph.inputs.size());
    std::vector<const void*> addresses(inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i)
      addresses[i] = (inputs[i] = read_input(graph.inputs[i])).data();
    host.call(kRunEntry, addresses);
    for (size_t i = 0; i < graph.outputs.size(); ++i) std::cout << as_text(host.output(i));
  }
}

void run_on_board(const Graph& graph, const std::string& board) {
  Workload workload;
  while (std::cin.peek() != EOF) workload.windows.push_back(read_input(graph.inputs.at(0)));
  const Measurement seen = open_emulator(load_board(board), fs::temp_directory_path())
                               ->measure(export_c({{{kRunEntry, graph}}}, {}), workload);
  if (seen.outcome != Outcome::ran) throw std::runtime_error(seen.detail);
  for (const Bytes& output : seen.window_outputs) std::cout << as_text(output);
}

void answer(const std::vector<std::string>& words) {
  const std::string &command = words.at(1), &path = words.at(2);
  if (command == "export") {
    const Graph network = RandomNetwork(std::stoi(words.at(3))).build();
    write_file(path, as_text(export_tflite(network)));
    return run_on_host(network);
  }
  const Graph graph = import_tflite(to_bytes(read_file(path)), path);
  if (command == "print") {
    std::cout << to_string(graph);
    return;
  }
  const Graph optimised = optimise(graph, {words.size() > 4 ? std::stoi(words[4]) : INT_MAX});
  words.at(3) == "host" ? run_on_host(optimised) : run_on_board(optimised, words[3]);
}

}  // namespace
}  // namespace motesmith

int main(int count, char** words) try {
  motesmith::answer({words, words + count});
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return dynamic_cast<const motesmith::InputError*>(&error) ? 2 : 1;
}
