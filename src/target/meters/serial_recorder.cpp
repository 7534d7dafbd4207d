#include "target/meters/serial_recorder.h"

#include <fmt/core.h>

#include <future>
#include <thread>
#include <utility>

#include "base/cancel.h"
#include "base/stopwatch.h"
#include "base/units.h"

namespace motesmith {
namespace {

constexpr double kMeterQuietSeconds = 0.05;
// This much is recorded before and after the batch. The lead-out covers data that is still in transit over
// USB, and reaches the timestamp that confirms the last samples.
constexpr double kLeadInSeconds = 0.02, kLeadOutSeconds = 0.25;

}  // namespace

SerialMeterSettings read_serial_meter(const TomlTable& meter, const fs::path& folder, double lowest_volts,
                                      double highest_volts) {
  const std::string port = meter.text("port").value_or("");
  if (port.empty()) meter.fail("port", "missing", "Give the meter's serial port, from /dev/serial/by-id.");
  // The voltage has no default, since a wrong one could harm the board.
  const std::string remedy =
      fmt::format("Give the board's supply, from {} to {}.", lowest_volts, highest_volts);
  const std::optional<double> volts = meter.number("volts");
  if (!volts) meter.fail("volts", "missing", remedy);
  if (*volts < lowest_volts || *volts > highest_volts) {
    meter.fail("volts", fmt::format("{} is out of this meter's range", *volts), remedy);
  }
  SerialMeterSettings settings{.port = folder / port, .volts = *volts};
  settings.timeout_s = meter.seconds("timeout").value_or(settings.timeout_s);
  return settings;
}

SerialRecorder::SerialRecorder(const SerialMeterSettings& settings, int baud, double step_s)
    : settings_(settings), port_(settings.port, baud), step_s_(step_s) {}

void SerialRecorder::send(std::string_view bytes) {
  if (!port_.write(bytes, settings_.timeout_s)) {
    throw Disconnected(settings_.port.string() + ": the meter takes no commands");
  }
}

void SerialRecorder::receive_until(std::string_view awaited,
                                   const std::function<bool(std::string_view)>& take) {
  const Stopwatch waited;
  // One more read follows the deadline, so that a process that was suspended does not blame the meter.
  for (bool is_late = false; !is_late;) {
    is_late = waited.seconds() > settings_.timeout_s;
    if (take(port_.read(kMeterQuietSeconds))) return;
  }
  throw Disconnected(fmt::format("{}: waited {} for the meter's {}", settings_.port.string(),
                                 format_seconds(settings_.timeout_s), awaited));
}

std::string SerialRecorder::receive_rest() {
  std::string rest;
  receive_until("stream to stop", [&](std::string_view bytes) {
    rest += bytes;
    return bytes.empty();
  });
  return rest;
}

void SerialRecorder::receive_samples() {
  const size_t before = samples_.size();
  receive_until("samples", [&](std::string_view bytes) {
    decode(bytes);
    return samples_.size() > before || !is_streaming();
  });
}

void SerialRecorder::listen_for(double seconds, const std::stop_token& cancel) {
  const size_t enough = samples_.size() + static_cast<size_t>(seconds / step_s_);
  while (samples_.size() < enough && is_streaming()) {
    throw_if_cancelled(cancel);
    receive_samples();
  }
}

void SerialRecorder::listen_during(const std::function<void()>& work, const std::stop_token& cancel) {
  std::packaged_task<void(std::stop_token)> listen([&](const std::stop_token& work_ended) {
    for (bool is_last = false; !is_last && is_streaming();) {
      is_last = work_ended.stop_requested();
      throw_if_cancelled(cancel);
      receive_samples();
    }
  });
  std::future<void> listened = listen.get_future();
  std::exception_ptr board_failure;
  try {
    const std::jthread listener(std::move(listen));
    work();
  } catch (...) {
    board_failure = std::current_exception();
  }
  // The meter's failure is reported first, since a board that lost its supply also fails, through no fault of
  // the program.
  listened.get();
  if (board_failure) std::rethrow_exception(board_failure);
}

PowerTrace SerialRecorder::record(const MeterBatch& batch, const RunInferences& run,
                                  const std::stop_token& cancel) {
  samples_.clear();
  std::exception_ptr failure;
  try {
    start();
    listen_for(kLeadInSeconds, cancel);
    listen_during([&] { run(batch.count); }, cancel);
    listen_for(kLeadOutSeconds, cancel);
  } catch (...) {
    failure = std::current_exception();
  }
  try {
    stop();
  } catch (...) {
    if (!failure) failure = std::current_exception();
  }
  throw_if_cancelled(cancel);
  if (failure) std::rethrow_exception(failure);
  return {step_s_, std::exchange(samples_, {})};
}

}  // namespace motesmith
