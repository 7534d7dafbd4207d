#pragma once

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <mutex>
#include <thread>
#include <utility>

#include "base/error.h"
#include "tests/target/meter_load.h"

// Meters on pseudo-terminals, written from their protocols. They keep their own time, by counting samples.
namespace motesmith {

// `Firmware` turns commands and steps of the load into bytes.
template <class Firmware>
class MeterOnTerminal {
 public:
  // While the board runs, one packet in `dropout_period` loses a run of its bytes.
  explicit MeterOnTerminal(const MeterLoad& load, Firmware firmware = {}, int dropout_period = 0)
      : load_(load, 1),
        firmware_(std::move(firmware)),
        dropout_period_(dropout_period),
        master_(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)) {
    std::array<char, 64> name{};
    ensure(master_ >= 0 && unlockpt(master_) == 0 && ptsname_r(master_, name.data(), name.size()) == 0,
           "a pseudo-terminal opens");
    port_ = name.data();
    // Held open and raw, so that nothing is echoed before the driver comes.
    slave_ = open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC);
    termios line{};
    tcgetattr(slave_, &line);
    cfmakeraw(&line);
    tcsetattr(slave_, TCSANOW, &line);
    thread_ = std::jthread([this](const std::stop_token& ended) {
      while (!ended.stop_requested()) serve();
    });
  }
  ~MeterOnTerminal() { unplug(); }

  std::unique_ptr<Meter> open_meter(const std::string& settings = "") const {
    return meter_from(fmt::format("port = '{}'\n{}\n{}", port_, Firmware::kSettings, settings))();
  }

  RunInferences board() {
    return [this](int count) {
      std::unique_lock lock(mutex_);
      load_.run(count);
      while (load_.is_running()) {
        lock.unlock();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        lock.lock();
      }
    };
  }

  void unplug() {
    if (!thread_.joinable()) return;
    thread_ = {};
    close(slave_);
    close(master_);
  }

  void freeze() { is_frozen_ = true; }

  // Once it has seen every command sent so far.
  Firmware firmware() {
    const std::lock_guard lock(mutex_);
    take_commands();
    return firmware_;
  }

 private:
  void take_commands() {
    for (char byte = 0; read(master_, &byte, 1) == 1;) {
      unsent_ += std::exchange(held_back_, {}) + firmware_.take(byte);
    }
  }

  void serve() {
    std::this_thread::sleep_for(std::chrono::microseconds(300));
    if (is_frozen_) return;
    const std::lock_guard lock(mutex_);
    take_commands();
    // Its time stands still while the driver is behind, so a busy machine loses nothing.
    if (unsent_.empty()) unsent_ = next_packet();
    while (!unsent_.empty()) {
      const size_t piece = std::min<size_t>(unsent_.size(), random_.between(1, 200));
      const ssize_t written = write(master_, unsent_.data(), piece);
      if (written <= 0) return;
      unsent_.erase(0, written);
    }
  }

  std::string next_packet() {
    std::string packet;
    for (int left = random_.between(50, 250); left > 0; --left) {
      const LoadSimulator::Step step = load_.step(Firmware::kStepSeconds);
      if (firmware_.is_streaming) packet += firmware_.sample(step);
    }
    if (packet.size() > 8 && load_.is_running() && ++whole_packets_ == dropout_period_) {
      whole_packets_ = 0;
      packet.erase(random_.below(packet.size() - 8), random_.between(1, 200));
    }
    // A packet may end within a sample.
    packet.insert(0, std::exchange(held_back_, {}));
    if (firmware_.is_streaming && packet.size() > 3) {
      held_back_ = packet.substr(packet.size() - random_.below(4));
      packet.resize(packet.size() - held_back_.size());
    }
    return packet;
  }

  LoadSimulator load_;
  Firmware firmware_;
  int dropout_period_, whole_packets_ = 0;
  Random random_{2};
  int master_, slave_ = -1;
  std::string port_, unsent_, held_back_;
  std::mutex mutex_;
  std::atomic<bool> is_frozen_ = false;
  std::jthread thread_;
};

struct Ppk2Firmware {
  static constexpr const char* kSettings = "kind = 'ppk2'\nvolts = 3.0\n";
  static constexpr double kStepSeconds = 1e-5;
  static constexpr std::array kOhms{1003.35, 101.58, 10.3, 0.96, 0.0564},
      kHighestAmperes{5e-5, 5e-4, 5e-3, 5e-2, 1.0};

  int marker_input = 0;
  bool is_streaming = false;
  bool is_connected = false;
  int mode = 0, millivolts = 0;
  std::string command;
  unsigned counter = 17, range = 0, ringing = 0;

  static std::string metadata() {
    std::string text = "Calibrated: 0\n";
    for (int i = 0; i < 5; ++i) {
      text += fmt::format(
          "R{0}: {1}\nGS{0}: 0.5\nGI{0}: 0.9{0}\nO{0}: 1{0}0.5\nS{0}: 1e-{2}\nI{0}: -2e-{2}\nUG{0}: {3}\n", i,
          kOhms[i], 7 - i, i == 2 ? "-nan" : "1.04");
    }
    return text + "VDD: 4000\nHW: 9173\nmode: 2\nIA: 56\nEND\n";
  }

  std::string take(char byte) {
    command += byte;
    const auto at = [&](size_t i) { return static_cast<unsigned char>(command[i]); };
    const int code = at(0);
    if (command.size() < (code == 0x0D ? 3U : code == 0x0C || code == 0x11 ? 2U : 1U)) return {};
    if (code == 0x06 || code == 0x07) is_streaming = code == 0x06;
    if (code == 0x0C) is_connected = at(1) == 1;
    if (code == 0x0D) millivolts = 256 * at(1) + at(2);
    if (code == 0x11) mode = at(1);
    command.clear();
    return code == 0x19 ? metadata() : "";
  }

  std::string sample(const LoadSimulator::Step& step) {
    const double volts = millivolts > 0 ? millivolts / 1e3 : 3,
                 amperes = is_connected ? step.watts / volts : 0;
    unsigned wanted = 0;
    while (amperes > kHighestAmperes[wanted]) ++wanted;
    if (wanted != std::exchange(range, wanted)) ringing = 2;
    // The calibration's quadratic, solved for the reading.
    const double gain = 0.9 + 0.01 * range, offset = (volts - 2) * std::pow(10, range - 7.0);
    const double raw = std::sqrt(gain * gain + 2 * (amperes / (range == 2 ? 1 : 1.04) - offset)) - gain;
    const double adc = (raw * kOhms[range] * 163840 / 1.8 + 100.5 + 10 * range) / 4;
    uint32_t word = ringing > 0 ? 16000 : std::clamp(std::lround(adc), 0L, 16383L);
    if (ringing > 0) --ringing;
    const uint32_t marker = 1U << marker_input;
    word |= range << 14 | (counter++ % 64) << 18 | (step.marked ? marker : 0x54 & ~marker) << 24;
    return {static_cast<char>(word), static_cast<char>(word >> 8), static_cast<char>(word >> 16),
            static_cast<char>(word >> 24)};
  }
};

struct LpmFirmware {
  static constexpr const char* kSettings = "kind = 'lpm01a'\nvolts = 3.0\n";
  static constexpr double kStepSeconds = 2e-4;

  bool reports_rises = false, reports_falls = true;
  std::string refused;       // a command that it does not know
  std::string stream_error;  // ends the first stream, after `error_sample` samples
  int error_sample = 0;
  bool is_streaming = false;
  std::vector<std::string> commands;
  std::string line;
  int samples = 0, events = 0;

  bool was_told(const std::string& text) const { return std::ranges::count(commands, text) > 0; }

  std::string end_stream() {
    is_streaming = false;
    return "\r\nend\r\nsummary beg\r\n1234-09\r\nsummary end\r\nPowerShield > Acquisition completed\r\n";
  }

  std::string take(char byte) {
    if (byte != '\r' && byte != '\n') line += byte;
    if (byte != '\n') return {};
    const std::string text = std::exchange(line, {});
    commands.push_back(text);
    if (text == "stop" && is_streaming) return end_stream();
    if (text == refused || text == "stop" || !was_told("htc")) {
      return "\r\nPowerShield > error " + text + "\r\nPowerShield > Error detail: not available\r\n";
    }
    if (text == "start") {
      is_streaming = was_told("output energy") && was_told("freq 5k") && was_told("format ascii_dec");
      samples = events = 0;
    }
    return "\r\nPowerShield > ack " + text + "\r\n";
  }

  std::string sample(const LoadSimulator::Step& step) {
    if (!stream_error.empty() && samples == error_sample)
      return std::exchange(stream_error, {}) + end_stream();
    std::string text;
    if (samples % 1000 == 0) {
      text = fmt::format("\r\nTimeStamp: {:03}s {:03}ms, buff 00%\r\n", samples / 5000, samples / 5 % 1000) +
             '\0';
    }
    ++samples;
    if (step.rose && reports_rises) text += fmt::format("event {:02} ris\r\n", events++);
    if (step.fell && reports_falls) text += fmt::format("event {:02} fal\r\n", events++);
    const double joules = std::max(step.watts * kStepSeconds, 1e-12);
    const int exponent = static_cast<int>(std::floor(std::log10(joules))) - 3;
    return text + fmt::format("{:04}{:+03}\r\n",
                              std::min(9999L, std::lround(joules / std::pow(10, exponent))), exponent);
  }
};

}  // namespace motesmith
