#pragma once

#include "target/device.h"
#include "target/image.h"
#include "target/runner/firmware.h"
#include "target/runner/link.h"
#include "target/stride_counter.h"

namespace motesmith {

// Runs a workload once on freshly reset firmware. It makes the same calls as the emulator, in the same order.
class RunnerSession {
 public:
  RunnerSession(RunnerLink& link, const Board& board, const Image& model, const RunnerPlan& plan,
                const Workload& workload)
      : link_(link), board_(board), model_(model), plan_(plan), workload_(workload) {}

  // `meter` may be null. Exceptions from the link and the meter are passed on.
  Measurement run(Meter* meter);
  // Returns the name of the model's function that was last called, or an empty string.
  const std::string& last_function() const { return last_function_; }

 private:
  struct Call {
    // These count the slowest call that the command made, and all its calls.
    int64_t cycles = 0, total_cycles = 0;
    uint32_t result = 0, pushed_bytes = 0;
  };
  struct Stopped {};

  void set_limit(int64_t cycles);
  void load(std::span<const std::byte> bytes);
  Call call(const std::string& command, const std::string& function, RunnerLink::Busy busy);
  Call call(const std::string& command, const std::string& function);
  Call timed_call(const std::string& command, const std::string& function);
  Bytes read_output(uint32_t bytes);
  void run_stream();
  void measure_energy(Meter& meter);
  std::string field(const std::string& command, const std::string& name);
  template <class T>
  T number(const std::string& digits, int base = 10) const;

  RunnerLink& link_;
  const Board& board_;
  const Image& model_;
  const RunnerPlan& plan_;
  const Workload& workload_;
  int64_t cycle_limit_ = 0;
  std::string last_function_;
  StrideCounter strides_;
  Measurement result_;
};

}  // namespace motesmith
