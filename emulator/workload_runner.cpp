#include "emulator/workload_runner.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

#include "base/random.h"
#include "emulator/machine.h"
#include "target/measure_build.h"
#include "target/stride_counter.h"

namespace motesmith {
namespace {

constexpr size_t kJunkVariants = 251;

class WorkloadRunner {
 public:
  explicit WorkloadRunner(const EmulatorJob& job)
      : job_(job), manifest_(job.image.manifest), machine_(job), ram_(machine_.ram()) {
    Random random(0);
    junk_.resize(
        std::max({ram_.workspace.pages().size(), ram_.state.pages().size(), ram_.stack.pages().size()}) +
        kJunkVariants);
    for (std::byte& byte : junk_) byte = static_cast<std::byte>(random.next());
  }

  Measurement run() {
    try {
      boot();
      for (const Bytes& window : job_.workload.windows) run_window(window);
      if (!job_.workload.stream.empty()) run_stream(job_.workload.stream);
      if (job_.workload.self_test) run_self_test();
    } catch (const Stop& stop) {
      result_.outcome = stop.outcome;
      result_.detail = stop.detail;
      if (stop.outcome == Outcome::out_of_cycles) note_cycles();
    }
    tally_.finish(job_.workload, result_);
    result_.stack_bytes = machine_.take_stack_bytes();
    return result_;
  }

 private:
  void boot() {
    fill_with_junk(ram_.stack);
    machine_.call(job_.image.start, {}, std::numeric_limits<int64_t>::max());
    machine_.take_stack_bytes();  // The start-up code's stack does not count toward the model's.
  }

  void run_window(const Bytes& window) {
    fill_with_junk(ram_.workspace);
    const uint32_t input = call(manifest_.input, {ram_.workspace.origin()});
    Area& area = ram_.statics.holds(input, window.size()) ? ram_.statics : ram_.workspace;
    if (!area.holds(input, window.size()))
      throw Stop{Outcome::fault, "model_input's buffer is not within the workspace"};
    std::ranges::copy(window, area.at(input));
    const uint32_t output =
        machine_.call(manifest_.run, {ram_.workspace.origin()}, window_cycle_limit(job_.workload));
    if (machine_.counter().cycles() > result_.run_cycles) {
      result_.run_cycles = machine_.counter().cycles();
      result_.call_cycles = machine_.counter().call_cycles();
    }
    if (job_.workload.stream_calls_run) note_cycles();
    result_.window_outputs.push_back(read_output(output, manifest_.output_bytes));
  }

  void run_stream(std::span<const std::byte> stream) {
    fill_with_junk(ram_.state);
    call(manifest_.reset, {ram_.state.origin()});
    machine_.track_warm_caches();
    result_.call_cycles.clear();
    const std::vector<TimedFix>& fixes = job_.workload.fixes;
    auto fix = fixes.begin();
    const int64_t sample_bytes = manifest_.sample_bytes, total = std::ssize(stream) / sample_bytes;
    for (int64_t pushed = 0; pushed < total;) {
      const int64_t next_fix = fix == fixes.end() ? total : std::max<int64_t>(fix->after, pushed + 1);
      const int64_t count = std::min({total, next_fix, pushed + job_.workload.block}) - pushed;
      std::ranges::copy(stream.subspan(pushed * sample_bytes, count * sample_bytes),
                        ram_.sample.contents().begin());
      if (job_.workload.block > 1) {
        push_block(static_cast<int32_t>(count));
      } else if (feed(manifest_.push, ram_.sample)) {
        end_stride();
      }
      for (pushed += count; fix != fixes.end() && fix->after <= pushed; ++fix) {
        std::ranges::copy(fix->values, ram_.sample.contents().begin());
        feed(manifest_.fix, ram_.sample);
      }
    }
  }

  void push_block(int32_t count) {
    std::byte* argument = ram_.block_call.contents().data();
    for (int32_t at = 0; at < count;) {
      BlockCall block{ram_.sample.origin() + at * manifest_.sample_bytes, count - at};
      std::memcpy(argument, &block, sizeof block);
      if (feed(manifest_.push_block, ram_.block_call)) end_stride();
      std::memcpy(&block, argument, sizeof block);
      if (block.count < 1 || block.count > count - at)
        throw Stop{Outcome::fault, "model_push_block gave a wrong count"};
      at += block.count;
    }
  }

  // The calls before the first result only fill the window.
  void end_stride() {
    const auto total = [](const std::vector<int64_t>& calls) {
      return std::reduce(calls.begin(), calls.end());
    };
    if (tally_.is_steady() && total(stride_calls_) > total(result_.call_cycles))
      result_.call_cycles = stride_calls_;
    stride_calls_.clear();
    tally_.end_stride();
  }

  // Returns true if the call gave a result.
  bool feed(uint32_t function, const Area& argument) {
    fill_with_junk(ram_.workspace);
    const uint32_t output = call(function, {ram_.state.origin(), ram_.workspace.origin(), argument.origin()});
    note_cycles();
    tally_.add(machine_.counter().warm_cycles(), machine_.counter().cycles());
    if (function != manifest_.fix)
      std::ranges::copy(machine_.counter().call_cycles(), std::back_inserter(stride_calls_));
    if (output != 0) result_.stream_outputs.push_back(read_output(output, manifest_.result_bytes));
    return output != 0;
  }

  void run_self_test() {
    fill_with_junk(ram_.workspace);
    const int64_t limit = self_test_cycle_limit(job_.workload.cycle_limit);
    result_.self_test_passed = machine_.call(manifest_.self_test, {ram_.workspace.origin()}, limit) == 0;
  }

  uint32_t call(uint32_t function, std::initializer_list<uint32_t> arguments) {
    return machine_.call(function, arguments, job_.workload.cycle_limit);
  }

  void note_cycles() { result_.cycles = std::max(result_.cycles, machine_.counter().cycles()); }

  Bytes read_output(uint32_t address, uint32_t bytes) const {
    std::optional<Bytes> output = machine_.read(address, bytes);
    if (!output) throw Stop{Outcome::fault, "the model's output is not in memory"};
    return *std::move(output);
  }

  // The junk differs each time, so that a program that reads uninitialised memory is caught.
  void fill_with_junk(Area& area) {
    std::copy_n(&junk_[fills_++ % kJunkVariants], area.contents().size(), area.contents().begin());
  }

  const EmulatorJob& job_;
  const Manifest& manifest_;
  Machine machine_;
  Ram& ram_;
  Bytes junk_;
  size_t fills_ = 0;
  StrideCounter tally_;
  std::vector<int64_t> stride_calls_;
  Measurement result_;
};

}  // namespace

Measurement run_workload(const EmulatorJob& job) { return WorkloadRunner(job).run(); }

}  // namespace motesmith
