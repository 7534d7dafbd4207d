#include "target/runner/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "target/measure_build.h"

namespace motesmith {
namespace {

// These match boards/runner/. They are the bytes in one command, the idle time around a pulse, and the
// counter's period.
constexpr size_t kBytesInCommand = 128;
constexpr double kPulseGapSeconds = 0.01;
constexpr int64_t kTickCycles = 1 << 24;
// This is hours on any core. A reply with more is garbled, and could overflow the sum of a stride.
constexpr int64_t kMostReplyCycles = int64_t{1} << 44;

// The firmware notices an overrun a tick late, and may have made a tick's worth of calls before that one.
double longest_call_s(const Board& board, int64_t cycle_limit) {
  return 1.5 * (board.seconds(cycle_limit) + 2 * board.seconds(std::min(cycle_limit, kTickCycles)));
}

}  // namespace

template <class T>
T RunnerSession::number(const std::string& digits, int base) const {
  T value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) link_.reject_reply();
  return value;
}

Measurement RunnerSession::run(Meter* meter) {
  const auto read_stack = [&] { result_.stack_bytes = number<uint32_t>(field("stack", "stack")); };
  try {
    set_limit(window_cycle_limit(workload_));
    for (const Bytes& window : workload_.windows) {
      load(window);
      result_.run_cycles = std::max(result_.run_cycles, call("run", "model_run").cycles);
      if (workload_.stream_calls_run) result_.cycles = result_.run_cycles;
      result_.window_outputs.push_back(read_output(plan_.manifest.output_bytes));
    }
    if (!workload_.stream.empty()) run_stream();
    if (workload_.self_test) {
      set_limit(self_test_cycle_limit(workload_.cycle_limit));
      result_.self_test_passed = call("test", "model_self_test").result == 0;
    }
    read_stack();
    strides_.finish(workload_, result_);
    if (meter && workload_.wants_energy && result_.run_share() >= kLeastRunShare) measure_energy(*meter);
  } catch (const Stopped&) {
    read_stack();
    result_.stride_cycles = result_.cycles;
  }
  return result_;
}

void RunnerSession::run_stream() {
  if (cycle_limit_ != workload_.cycle_limit) set_limit(workload_.cycle_limit);
  call("reset", "model_reset");
  const Manifest& manifest = plan_.manifest;
  const auto take_result = [&](const Call& made) {
    strides_.add(made.total_cycles, made.cycles);
    if (made.result != 0) result_.stream_outputs.push_back(read_output(manifest.result_bytes));
  };
  const int64_t sample_bytes = manifest.sample_bytes, total = std::ssize(workload_.stream) / sample_bytes;
  const int64_t room = (plan_.ram_end - plan_.inbox) / sample_bytes / workload_.block * workload_.block;
  const bool has_blocks = workload_.block > 1;
  const std::string push = has_blocks ? fmt::format("push {}", workload_.block) : "push";
  auto fix = workload_.fixes.begin();
  for (int64_t pushed = 0; pushed < total;) {
    const int64_t next_fix = fix == workload_.fixes.end() ? total : std::max<int64_t>(fix->after, pushed + 1);
    const int64_t count = std::min({total, next_fix, pushed + room}) - pushed;
    load(std::span(workload_.stream).subspan(pushed * sample_bytes, count * sample_bytes));
    for (Call made; made.pushed_bytes < count * sample_bytes;) {
      made = timed_call(push, has_blocks ? "model_push_block" : "model_push");
      take_result(made);
      if (made.result != 0) strides_.end_stride();
    }
    for (pushed += count; fix != workload_.fixes.end() && fix->after <= pushed; ++fix) {
      load(fix->values);
      take_result(timed_call("fix", "model_fix"));
    }
  }
}

void RunnerSession::measure_energy(Meter& meter) {
  set_limit(window_cycle_limit(workload_));
  load(workload_.windows[0]);
  result_.run_cycles = call("run", "model_run").cycles;
  const double inference_s = board_.seconds(result_.run_cycles);
  const auto pulse = [&](int count) {
    // Nothing is sent while the pulses should last, since serial traffic would count as idle power.
    const double expected_s = count * (inference_s + kPulseGapSeconds);
    call(fmt::format("pulse {}", count), "model_run",
         {1.05 * expected_s, 2 * expected_s + longest_call_s(board_, cycle_limit_)});
  };
  result_.energy = meter.measure(pulse, inference_s, workload_.cancel);
}

void RunnerSession::set_limit(int64_t cycles) {
  cycle_limit_ = cycles;
  link_.ask(fmt::format("limit {}", cycles));
}

void RunnerSession::load(std::span<const std::byte> bytes) {
  link_.ask(fmt::format("db load {}", bytes.size()));
  for (size_t first = 0; first < bytes.size(); first += kBytesInCommand) {
    std::string command = "db ";
    for (const std::byte byte : bytes.subspan(first, std::min(kBytesInCommand, bytes.size() - first))) {
      command += fmt::format("{:02x}", static_cast<unsigned>(byte));
    }
    link_.ask(command);
  }
}

RunnerSession::Call RunnerSession::call(const std::string& command, const std::string& function,
                                        RunnerLink::Busy busy) {
  last_function_ = function;
  const std::string reply = link_.ask(command, busy);
  std::istringstream fields(reply_field(reply, "call").value_or(""));
  Call made;
  uint32_t place = 0;
  std::string end;
  std::getline(fields >> made.cycles >> place >> made.result >> made.pushed_bytes >> std::ws, end);
  const auto total = reply_field(reply, "total");
  made.total_cycles = total ? number<int64_t>(*total) : made.cycles;
  if (!fields || made.cycles < 0 || made.total_cycles < made.cycles || made.total_cycles > kMostReplyCycles)
    link_.reject_reply();
  if (end == "ran") return made;
  const bool overran = end == "out of cycles";
  if (overran) result_.cycles = std::max({result_.cycles, made.cycles, cycle_limit_});
  result_.outcome = overran ? Outcome::out_of_cycles : Outcome::fault;
  result_.detail = fmt::format("{} in {}", overran ? fmt::format("over {} cycles", cycle_limit_) : end,
                               model_.place_of(place));
  throw Stopped();
}

RunnerSession::Call RunnerSession::call(const std::string& command, const std::string& function) {
  return call(command, function, {0, longest_call_s(board_, cycle_limit_)});
}

RunnerSession::Call RunnerSession::timed_call(const std::string& command, const std::string& function) {
  const Call made = call(command, function);
  result_.cycles = std::max(result_.cycles, made.cycles);
  return made;
}

Bytes RunnerSession::read_output(uint32_t bytes) {
  Bytes output;
  while (output.size() < bytes) {
    const std::string digits = field(fmt::format("output {}", output.size()), "output");
    if (digits.empty() || digits.size() % 2 != 0 || output.size() + digits.size() / 2 > bytes)
      link_.reject_reply();
    for (size_t i = 0; i < digits.size(); i += 2) {
      output.push_back(std::byte{number<uint8_t>(digits.substr(i, 2), 16)});
    }
  }
  return output;
}

std::string RunnerSession::field(const std::string& command, const std::string& name) {
  const auto text = reply_field(link_.ask(command), name);
  if (!text) link_.reject_reply();
  return *text;
}

}  // namespace motesmith
