// This driver works with any instrument for which the user has a command that records a trace into a CSV
// file.

#include <fmt/core.h>
#include <sysexits.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <thread>

#include "base/error.h"
#include "base/process.h"
#include "target/meters/recorder.h"
#include "target/meters/trace_columns.h"
#include "target/serial_port.h"

namespace motesmith {
namespace {

struct CsvMeterSettings {
  std::vector<std::string> argv;
  fs::path folder;
  fs::path file;  // If it is empty, a temporary file is used.
  double start_delay_s = 2;
  double timeout_s = 60;
  TraceFormat format;
  std::string place;
};

std::string with_placeholder(std::string word, std::string_view placeholder, const std::string& value) {
  for (size_t at = 0; (at = word.find(placeholder, at)) != std::string::npos; at += value.size()) {
    word.replace(at, placeholder.size(), value);
  }
  return word;
}

// Returns the earliest possible time for a missing file.
fs::file_time_type trace_written_at(const fs::path& file) {
  std::error_code missing;
  return fs::last_write_time(file, missing);
}

class CsvRecorder : public Recorder {
 public:
  explicit CsvRecorder(CsvMeterSettings settings) : settings_(std::move(settings)) {}

  PowerTrace record(const MeterBatch& batch, const RunInferences& run,
                    const std::stop_token& cancel) override {
    const TemporaryFolder scratch;
    const fs::path file = settings_.file.empty() ? scratch.path() / "trace.csv" : settings_.file;
    const fs::file_time_type written_before = trace_written_at(file);

    std::packaged_task<ProcessResult(std::stop_token)> task(
        [&](const std::stop_token& abandoned) { return run_process(command_for(batch, file, abandoned)); });
    std::future<ProcessResult> recorded = task.get_future();
    // Leaving by an exception kills the command.
    std::jthread recording(std::move(task));
    const std::stop_callback on_cancel(cancel, [&] { recording.request_stop(); });

    if (recorded.wait_for(std::chrono::duration<double>(settings_.start_delay_s)) ==
        std::future_status::ready) {
      check_ending(recorded.get());
      throw InputError(settings_.place, "it ended before the inferences began",
                       "Have it record for {seconds}, or shorten meter.start_delay.");
    }
    run(batch.count);
    check_ending(recorded.get());
    if (trace_written_at(file) == written_before) {
      throw InputError(settings_.place, fmt::format("it did not write a new {}", file.string()),
                       "Have it save each recording as {file}. An older trace belongs to another program.");
    }
    return read_trace_file(file, settings_.format);
  }

 private:
  Command command_for(const MeterBatch& batch, const fs::path& file, const std::stop_token& cancel) const {
    // The recording has a margin, since the instrument may start at once and the board may be slower than
    // expected.
    const double seconds = settings_.start_delay_s + 1.25 * batch.count * batch.period_s + 0.5;
    Command command{
        .folder = settings_.folder, .time_limit_s = seconds + settings_.timeout_s, .cancel = cancel};
    for (const std::string& word : settings_.argv) {
      const std::string timed =
          with_placeholder(word, "{seconds}", fmt::format("{:.0f}", std::ceil(seconds)));
      command.argv.push_back(with_placeholder(timed, "{file}", fs::absolute(file).string()));
    }
    return command;
  }

  void check_ending(const ProcessResult& result) const {
    if (result.succeeded()) return;
    constexpr size_t kShownBytes = 500;
    std::string said =
        result.errors.substr(result.errors.size() - std::min(result.errors.size(), kShownBytes));
    while (said.ends_with('\n')) said.pop_back();
    const std::string cause = settings_.argv[0] + " " + result.describe() + (said.empty() ? "" : ": " + said);
    const bool may_mend = result.end == ProcessResult::End::exited && result.code == EX_TEMPFAIL;
    if (may_mend || result.end == ProcessResult::End::timed_out)
      throw Disconnected(settings_.place + ": " + cause);
    throw InputError(settings_.place, cause, "Try the command by hand, in the board file's folder.");
  }

  CsvMeterSettings settings_;
};

TraceFormat read_trace_format(const TomlTable& meter) {
  const auto text = [&](std::string_view key) { return meter.text(key).value_or(""); };
  TraceFormat format{.volts = meter.positive("volts"),
                     .rate_hz = meter.positive("rate_hz"),
                     .shunt_ohms = meter.positive("shunt_ohms"),
                     .time_column = text("time_column"),
                     .current_column = text("current_column"),
                     .voltage_column = text("voltage_column"),
                     .marker_column = text("marker_column"),
                     .time_unit = text("time_unit"),
                     .current_unit = text("current_unit"),
                     .set_by_flags = false};
  check_trace_format(format, [&](const std::string& key) { return meter.place(key); });
  return format;
}

RecorderOpener read_csv_meter(const TomlTable& meter, const fs::path& folder) {
  CsvMeterSettings settings{.argv = meter.texts("command").value_or(std::vector<std::string>()),
                            .folder = folder,
                            .format = read_trace_format(meter),
                            .place = meter.place("command")};
  if (settings.argv.empty()) {
    meter.fail("command", "missing, and each program needs a recording of its own",
               R"(Give one such as ["./record.py", "{seconds}", "{file}"]. )"
               "For a trace that you have already, use `motesmith energy measure`.");
  }
  const auto names_file = [](const std::string& word) { return word.find("{file}") != std::string::npos; };
  if (const std::optional<std::string> file = meter.text("file")) {
    settings.file = folder / *file;
  } else if (std::ranges::none_of(settings.argv, names_file)) {
    meter.fail("command", "it is not told where to save the trace",
               "Put {file} among its arguments, or name the file that it writes in meter.file.");
  }
  settings.start_delay_s = meter.seconds("start_delay").value_or(settings.start_delay_s);
  settings.timeout_s = meter.seconds("timeout").value_or(settings.timeout_s);
  return [settings] { return std::make_unique<CsvRecorder>(settings); };
}

}  // namespace

MeterKind csv_meter() {
  return {"csv",
          {"command", "file", "start_delay", "timeout", "volts", "rate_hz", "shunt_ohms", "time_column",
           "current_column", "voltage_column", "marker_column", "time_unit", "current_unit"},
          read_csv_meter};
}

}  // namespace motesmith
