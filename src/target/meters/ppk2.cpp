// This driver controls Nordic's Power Profiler Kit II.

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstring>
#include <sstream>

#include "base/error.h"
#include "base/text.h"
#include "data/text/numbers.h"
#include "target/meters/serial_recorder.h"

namespace motesmith {
namespace {

enum class Ppk2Command : char {
  start = 0x06,
  stop = 0x07,
  connect_output = 0x0C,
  set_millivolts = 0x0D,
  set_mode = 0x11,
  send_metadata = 0x19
};

constexpr unsigned kPpk2Ranges = 5;

struct Ppk2Word {
  uint32_t bits;

  unsigned adc() const { return bits & 0x3FFF; }
  unsigned range() const { return bits >> 14 & 7; }
  unsigned counter() const { return bits >> 18 & 63; }
  bool input(int number) const { return (bits >> (24 + number) & 1) != 0; }
  bool follows(Ppk2Word last) const {
    return range() < kPpk2Ranges && counter() == (last.counter() + 1) % 64;
  }
};

// The calibration of one of the five shunts.
struct Ppk2Range {
  double ohms, gain_slope, gain, adc_offset, amperes_per_volt, ampere_offset, user_gain;

  double amperes(unsigned adc, double volts) const {
    const double raw = (4.0 * adc - adc_offset) * (1.8 / 163840) / ohms;
    return user_gain * (raw * (gain_slope * raw + gain) + amperes_per_volt * volts + ampere_offset);
  }
};

// Reads lines such as "R0: 1003.35". As in Nordic's app, a value that is zero or NaN was never calibrated.
Ppk2Range read_ppk2_range(const std::string& metadata, unsigned range) {
  const auto modifier = [&](std::string_view name, double nominal) {
    const std::string key = fmt::format("{}{}:", name, range);
    std::istringstream words(metadata);
    std::string word;
    while (words >> word && word != key) continue;
    const double value = words >> word ? parse_number(word).value_or(0) : 0;
    return std::isnormal(value) ? value : nominal;
  };
  constexpr std::array<double, kPpk2Ranges> kNominalOhms{1031.64, 101.65, 10.15, 0.94, 0.043};
  return {modifier("r", kNominalOhms[range]),
          modifier("gs", 1),
          modifier("gi", 1),
          modifier("o", 0),
          modifier("s", 0),
          modifier("i", 0),
          modifier("ug", 1)};
}

class Ppk2 : public SerialRecorder {
 public:
  Ppk2(const SerialMeterSettings& settings, bool is_source, int marker_input)
      : SerialRecorder(settings, 115200, 1e-5), marker_input_(marker_input) {
    // A program that was killed leaves the meter streaming.
    command(Ppk2Command::stop);
    receive_rest();
    read_calibration();
    // The voltage is set before the output is switched on, so that the board never gets an earlier setting.
    const long millivolts = std::lround(1e3 * settings.volts);
    command(Ppk2Command::set_millivolts, {static_cast<char>(millivolts >> 8), static_cast<char>(millivolts)});
    command(Ppk2Command::set_mode, {static_cast<char>(is_source ? 2 : 1)});
    command(Ppk2Command::connect_output, {1});
  }

 private:
  static constexpr size_t kWordBytes = 4;
  // Noise mimics the counter for this many words only about once in 64^7 tries.
  static constexpr size_t kWordsToLock = 8;
  static constexpr size_t kSpikeSamples = 3;

  void command(Ppk2Command code, const std::string& arguments = {}) {
    send(static_cast<char>(code) + arguments);
  }

  void read_calibration() {
    command(Ppk2Command::send_metadata);
    std::string metadata;
    receive_until("calibration", [&](std::string_view bytes) {
      metadata += bytes;
      return metadata.find("END") != std::string::npos;
    });
    metadata = lower_case(metadata);
    if (metadata.find("r0:") == std::string::npos) {
      throw InputError(settings_.port.string(), "the answer is not a PPK2's calibration",
                       "Check meter.port, and update the kit's firmware with Nordic's Power Profiler app.");
    }
    for (unsigned range = 0; range < kPpk2Ranges; ++range) ranges_[range] = read_ppk2_range(metadata, range);
  }

  void start() override {
    unread_.clear();
    last_.reset();
    command(Ppk2Command::start);
  }

  void stop() override {
    command(Ppk2Command::stop);
    decode(receive_rest());
  }

  Ppk2Word word_at(size_t at) const {
    Ppk2Word word{};
    std::memcpy(&word.bits, unread_.data() + at, kWordBytes);
    return word;
  }

  bool words_begin_at(size_t at) const {
    for (size_t next = at + kWordBytes; next < at + kWordsToLock * kWordBytes; next += kWordBytes) {
      if (!word_at(next).follows(word_at(next - kWordBytes))) return false;
    }
    return true;
  }

  // The stream has no frames: only the counter shows where words begin, and that some are missing.
  void decode(std::string_view bytes) override {
    unread_ += bytes;
    size_t at = 0;
    while (unread_.size() - at >= kWordBytes * (last_ ? 1 : kWordsToLock)) {
      const Ppk2Word word = word_at(at);
      if (!last_ && !words_begin_at(at)) {
        ++at;
      } else if (!last_) {
        // This word's first bytes may belong to another word, so it is used only to set the counter.
        last_ = word;
        samples_in_range_ = 0;
        at += kWordBytes;
      } else if (word.follows(*last_)) {
        append(word, word.range() != last_->range());
        at += kWordBytes;
      } else {
        // The previous word may have ended with another word's bytes.
        if (!samples_.empty()) samples_.back().lost = true;
        last_.reset();
      }
    }
    unread_.erase(0, at);
  }

  void append(Ppk2Word word, bool range_changed) {
    const auto watts =
        static_cast<float>(settings_.volts * ranges_[word.range()].amperes(word.adc(), settings_.volts));
    if (range_changed) samples_in_range_ = 0;
    // The signal rings after a switch of range, so those samples get the first settled value. Nordic's app
    // uses a running mean of earlier samples instead, which would move the edge and lose some of a short
    // inference's charge.
    if (samples_in_range_ <= kSpikeSamples) {
      for (size_t back = 1; back <= samples_in_range_; ++back) samples_[samples_.size() - back].watts = watts;
    }
    ++samples_in_range_;
    samples_.push_back({.watts = watts, .marked = word.input(marker_input_)});
    last_ = word;
  }

  int marker_input_;
  std::array<Ppk2Range, kPpk2Ranges> ranges_{};
  std::string unread_;
  std::optional<Ppk2Word> last_;  // It is absent while the words' boundaries are being sought.
  size_t samples_in_range_ = 0;
};

RecorderOpener read_ppk2(const TomlTable& meter, const fs::path& folder) {
  const SerialMeterSettings settings = read_serial_meter(meter, folder, 0.8, 5);
  const std::optional<std::string> mode = meter.one_of("mode", {"source", "ampere"});
  if (!mode) {
    meter.fail(
        "mode", "missing",
        R"(Write "source" if the PPK2 powers the board, or "ampere" if it is in series with a supply.)");
  }
  const auto marker_input = static_cast<int>(meter.integer("marker_input", 0, 7).value_or(0));
  return [=, is_source = *mode == "source"] {
    return std::make_unique<Ppk2>(settings, is_source, marker_input);
  };
}

}  // namespace

MeterKind ppk2_meter() { return {"ppk2", {"port", "volts", "timeout", "mode", "marker_input"}, read_ppk2}; }

}  // namespace motesmith
