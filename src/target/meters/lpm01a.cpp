// This driver controls ST's X-NUCLEO-LPM01A through its PowerShield shell.
//
// Only the text format reports the events of its D7 input, and text allows at most 5 kS/s. Each sample is the
// energy of its whole period, so the low rate loses no charge.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "base/error.h"
#include "base/statistics.h"
#include "base/text.h"
#include "data/text/names.h"
#include "data/text/numbers.h"
#include "target/meters/serial_recorder.h"

namespace motesmith {
namespace {

constexpr int kLpmSamplesPerMs = 5;
constexpr double kLpmStepSeconds = 1e-3 / kLpmSamplesPerMs;

// "6409-07" is 6409e-7.
std::optional<double> parse_lpm_sample(const std::string& line) {
  if (line.size() != 7 || (line[4] != '-' && line[4] != '+')) return std::nullopt;
  if (std::ranges::count_if(line, [](char letter) { return letter >= '0' && letter <= '9'; }) != 6) {
    return std::nullopt;
  }
  return parse_number(line.substr(0, 4) + 'e' + line.substr(4));
}

// The edge's direction is judged from the power, which is level before a rising edge and climbs after it. The
// meter's own word is not trusted, since MLPerf's runner asks for falling edges and then looks for events
// called "ris".
bool lpm_edges_rise(const std::vector<PowerSample>& samples, const std::vector<int64_t>& edges,
                    int64_t length) {
  const int64_t width = std::min<int64_t>(length, 3);
  double step_before = 0, step_after = 0;
  for (const int64_t edge : edges) {
    if (edge < 2 * width || edge + width > std::ssize(samples)) continue;
    for (int64_t at = edge; at < edge + width; ++at) {
      step_before += samples[at - width].watts - samples[at - 2 * width].watts;
      step_after += samples[at].watts - samples[at - width].watts;
    }
  }
  return step_after > 3 * std::abs(step_before);
}

// The meter reports one edge of each pulse; the inference's known length gives the other.
void mark_from_lpm_edges(std::vector<PowerSample>& samples, const std::vector<int64_t>& edges,
                         double inference_s) {
  const double steps = inference_s / kLpmStepSeconds;
  std::vector<double> gaps;
  for (size_t i = 1; i < edges.size(); ++i)
    gaps.push_back(static_cast<double>(edges[i] - edges[i - 1]) - steps);
  // The board's clock and the meter's may differ by a percent or two.
  const double slack = gaps.empty() ? 0 : std::clamp(median(gaps, Middle::lower) / 4, 0.0, 0.02 * steps);
  const auto length = std::max<int64_t>(1, static_cast<int64_t>(std::ceil(steps + slack)));
  const bool rise = lpm_edges_rise(samples, edges, length);
  for (const int64_t edge : edges) {
    const int64_t first = rise ? edge : edge - length,
                  end = std::min(first + length + 1, std::ssize(samples));
    for (int64_t at = std::max<int64_t>(first, 0); at < end; ++at) samples[at].marked = true;
  }
}

class Lpm01a : public SerialRecorder {
 public:
  // Its USB port takes any rate, and termios has no name for the manual's 3,686,400 baud.
  explicit Lpm01a(const SerialMeterSettings& settings) : SerialRecorder(settings, 921600, kLpmStepSeconds) {
    // A program that was killed leaves the meter streaming.
    send("stop\r\n");
    receive_rest();
    command("htc");
    command(fmt::format("volt {}m", std::lround(1e3 * settings.volts)));
    for (const char* setting :
         {"acqmode dyn", "freq 5k", "format ascii_dec", "output energy", "acqtime inf", "trigsrc sw",
          "trigdelay 0", "eventsrc d7 fal", "pwrend on", "pwr on nostatus"}) {
      command(setting);
    }
  }

  ~Lpm01a() override {
    try {
      send("hrc\r\n");
    } catch (const Disconnected&) {
      // The meter is unreachable, so its buttons cannot be unlocked.
    }
  }

  PowerTrace record(const MeterBatch& batch, const RunInferences& run,
                    const std::stop_token& cancel) override {
    PowerTrace trace = SerialRecorder::record(batch, run, cancel);
    mark_from_lpm_edges(trace.samples, edges_, batch.inference_s);
    return trace;
  }

 private:
  struct Stamp {
    int64_t ms, sample;
  };

  // Returns the next non-empty line, in lower case and without the prompt.
  std::optional<std::string> next_line() {
    constexpr std::string_view kPrompt = "powershield > ";
    for (size_t end = 0; (end = unread_.find('\n')) != std::string::npos;) {
      std::string line = lower_case(std::string_view(unread_).substr(0, end));
      unread_.erase(0, end + 1);
      std::erase_if(line, [](char letter) { return letter == '\0' || letter == '\r'; });
      while (line.starts_with(kPrompt)) line.erase(0, kPrompt.size());
      if (!line.empty()) return line;
    }
    return std::nullopt;
  }

  void command(const std::string& text) {
    send(text + "\r\n");
    receive_until(fmt::format("answer to \"{}\"", text), [&](std::string_view bytes) {
      unread_ += bytes;
      while (const std::optional<std::string> line = next_line()) {
        if (line->find(text) == std::string::npos) continue;
        if (line->starts_with("ack")) return true;
        if (line->starts_with("error")) fail_with_detail(text);
      }
      return false;
    });
  }

  [[noreturn]] void fail_with_detail(const std::string& refused) {
    unread_ += receive_rest();
    const std::optional<std::string> detail = next_line();
    throw InputError(
        settings_.port.string(),
        fmt::format("the meter refused \"{}\"{}", refused, detail ? ": " + in_quotes(*detail) : ""),
        "Reset the LPM01A, and update its firmware if that does not help.");
  }

  void start() override {
    edges_.clear();
    edge_name_.clear();
    stamp_.reset();
    command("start");
    is_streaming_ = true;
  }

  bool is_streaming() const override { return is_streaming_; }

  void stop() override {
    send("stop\r\n");
    receive_until("stream to stop", [&](std::string_view bytes) {
      decode(bytes);
      return !is_streaming_;
    });
    receive_rest();
    unread_.clear();
  }

  void decode(std::string_view bytes) override {
    unread_ += bytes;
    while (const std::optional<std::string> line = next_line()) {
      if (is_streaming_) take_line(*line);
    }
  }

  void take_line(const std::string& line) {
    int seconds = 0, ms = 0;
    if (const std::optional<double> joules = parse_lpm_sample(line)) {
      samples_.push_back({.watts = static_cast<float>(*joules / kLpmStepSeconds)});
    } else if (std::sscanf(line.c_str(), "timestamp: %6ds %3dms", &seconds, &ms) == 2) {
      take_stamp({1000 * int64_t{seconds} + ms, std::ssize(samples_)});
    } else if (line.starts_with("event ") && (line.ends_with(" ris") || line.ends_with(" fal"))) {
      // If both edges are reported, only the first kind is used.
      if (edge_name_.empty()) edge_name_ = line.substr(line.size() - 3);
      if (line.ends_with(edge_name_)) edges_.push_back(std::ssize(samples_));
    } else if (line == "end" || line.starts_with("acquisition completed")) {
      is_streaming_ = false;
    } else if (line.starts_with("error")) {
      take_error(line);
    } else {
      samples_.push_back({.lost = true});
    }
  }

  // Lost lines show only as too few samples between two timestamps.
  void take_stamp(const Stamp& stamp) {
    if (stamp_) {
      const int64_t missing = kLpmSamplesPerMs * (stamp.ms - stamp_->ms) - (stamp.sample - stamp_->sample);
      if (std::abs(missing) >= kLpmSamplesPerMs) {
        samples_.emplace_back();
        for (int64_t at = stamp_->sample; at < std::ssize(samples_); ++at) samples_[at].lost = true;
      }
    }
    stamp_ = {stamp.ms, std::ssize(samples_)};
  }

  void take_error(const std::string& line) {
    is_streaming_ = false;
    // The host read too slowly. The earlier samples are good, and the next batch starts afresh.
    if (line.find("overflow") != std::string::npos) {
      samples_.push_back({.lost = true});
      return;
    }
    throw InputError(settings_.port.string(), "the meter stopped with " + in_quotes(line),
                     "Check the wiring, and that the board's current is within the LPM01A's dynamic range.");
  }

  std::string unread_;
  bool is_streaming_ = false;
  std::vector<int64_t> edges_;  // These index the samples during which an edge came.
  std::string edge_name_;
  std::optional<Stamp> stamp_;
};

RecorderOpener read_lpm01a(const TomlTable& meter, const fs::path& folder) {
  return
      [settings = read_serial_meter(meter, folder, 1.8, 3.3)] { return std::make_unique<Lpm01a>(settings); };
}

}  // namespace

MeterKind lpm01a_meter() { return {"lpm01a", {"port", "volts", "timeout"}, read_lpm01a}; }

}  // namespace motesmith
