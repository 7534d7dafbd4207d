// The fuzzer links this SerialPort in place of the real one, so that drivers read its bytes and never wait.
#include <fmt/core.h>

#include <deque>

#include "base/error.h"
#include "fuzz/targets.h"
#include "target/meters/recorder.h"
#include "target/runner/session.h"

namespace motesmith {
namespace {

// What each read gives. An empty one is a silence, and after the last the port has gone.
std::deque<std::string> arrivals;

// In the file, a | follows each.
void load_arrivals(const fs::path& file) {
  arrivals = {""};
  for (const char byte : read_file(file)) {
    if (byte == '|') {
      arrivals.emplace_back();
    } else {
      arrivals.back() += byte;
    }
  }
}

void measure_through(const std::string& settings, const fs::path& file) {
  load_arrivals(file);
  const toml::table board = parse_toml("[meter]\nport = 'script'\nvolts = 3.3\n" + settings, "board.toml");
  try {
    read_meter(TomlTable(board, "", {"meter"}), {})()->measure([](int /*count*/) {}, 1e-3, {});
  } catch (const Disconnected&) {
    // As good an end as an InputError.
  }
}

}  // namespace

int open_port(const fs::path& path) { throw Disconnected(path.string()); }

SerialPort::SerialPort(const fs::path& path, int /*baud*/) : path_(path), descriptor_(-1) {}
SerialPort::~SerialPort() { arrivals.clear(); }
bool SerialPort::write(std::string_view /*bytes*/, double /*time_limit_s*/) { return true; }

std::string SerialPort::read(double /*time_limit_s*/) {
  if (arrivals.empty()) throw Disconnected(fmt::format("port {} has gone", descriptor_));
  std::string bytes = std::move(arrivals.front());
  arrivals.pop_front();
  return bytes;
}

void fuzz::ppk2_wire(const fs::path& file) { measure_through("kind = 'ppk2'\nmode = 'source'", file); }
void fuzz::lpm01a_wire(const fs::path& file) { measure_through("kind = 'lpm01a'", file); }

void fuzz::runner_wire(const fs::path& file) {
  load_arrivals(file);
  // No mutation would find a right checksum, so those that end in $ are given one.
  for (int serial = 0; std::string & reply : arrivals) {
    if (!reply.ends_with('$')) continue;
    reply.pop_back();
    reply += fmt::format("m-check-{:04x}", serial++);
    reply += fmt::format("{:08x}m-ready\r\n", line_crc(reply));
  }
  const Board board{.clock_hz = 80'000'000};
  const Image model{.functions = {{0x100, {"model_run", 64}}}};
  const RunnerPlan plan{.manifest = {.sample_bytes = 4, .output_bytes = 4, .result_bytes = 4}, .ram_end = 64};
  const Workload workload{.windows = {Bytes(8)}, .stream = Bytes(8), .self_test = true, .cycle_limit = 1000};
  RunnerLink link("script", 115200, {});
  try {
    const Measurement result = RunnerSession(link, board, model, plan, workload).run(nullptr);
    ensure(result.cycles >= 0 && result.ram_bytes() >= 0, "a board's costs are not negative");
  } catch (const Disconnected&) {
    // The device waits for the board.
  } catch (const ContactLost&) {
    // The device resets the board.
  }
}

}  // namespace motesmith
