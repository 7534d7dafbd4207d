#pragma once

#include <span>

#include "compile/executable.h"

namespace motesmith {

// Runs an executable on the host, with the device's kernels and the device's memory offsets. It is not
// thread-safe.
class Interpreter {
 public:
  explicit Interpreter(Executable executable);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  // `inputs` has an address for each of the entry's inputs. Returns false for a sample that gives no result.
  bool call(std::string_view entry, std::span<const void* const> inputs);
  bool call(std::string_view entry, const void* input) { return call(entry, std::span(&input, 1)); }

  // Pushes samples one after another, and calls `on_result` whenever one gives a result.
  void push(std::span<const std::byte> samples, const std::function<void()>& on_result);

  // Clears the state, to start a new stream.
  void reset();

  // Returns the memory of a state variable, which firmware would find in model_state_t.
  std::span<std::byte> variable(const std::string& name) { return state_.at(name); }

  // Returns an output of the last call that gave a result.
  std::span<const std::byte> output(size_t index = 0) const;
  std::span<const float> floats(size_t index = 0) const {
    return {reinterpret_cast<const float*>(output(index).data()), output(index).size() / sizeof(float)};
  }

 private:
  std::byte* address(size_t routine, const Place& place, std::span<const int> counters = {}) const;
  void execute(size_t routine);
  void execute_any(std::string_view entry);
  bool gather(const void* samples, int32_t& count);
  void finish_stride(const Routine& last);

  Executable executable_;
  Bytes workspace_;
  std::map<std::string, Bytes> state_;
  std::byte* samples_ = nullptr;
  int32_t* counters_of_stream_ = nullptr;
  std::vector<std::vector<std::byte*>> buffers_;  // Each routine has its own list of addresses.
  // Each routine has the arguments of its steps. Those of a step in a loop are for its first turn.
  std::vector<std::vector<ArgumentValues>> arguments_;
  size_t finished_ = 0;
};

// Computes a value that depends on no input.
Tensor evaluated(const Value& value);

}  // namespace motesmith
