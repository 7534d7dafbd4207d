#include "target/runner/link.h"

#include <fmt/core.h>

#include <utility>

#include <boost/crc.hpp>
#include "base/cancel.h"
#include "base/stopwatch.h"

namespace motesmith {
namespace {

// The longest command and reply take 0.4 s at the slowest rate.
constexpr double kResendSeconds = 0.5, kLinkTimeoutSeconds = 3, kQuietSeconds = 0.05;
constexpr int kMostDamagedReplies = 20;
constexpr size_t kLongestHearing = 4096;
constexpr std::string_view kReadyLine = "m-ready\r\n";

std::string serial_digits(int number) { return fmt::format("{:04x}", number & 0xFFFF); }

// Anything may come before the reply: start-up messages, noise, or a second copy of the previous reply.
std::optional<std::string> valid_reply(const std::string& heard, int serial) {
  const std::string trailer = "m-check-" + serial_digits(serial);
  const size_t end = heard.rfind(trailer);
  if (end == std::string::npos || heard.find(kReadyLine, end) == std::string::npos) return std::nullopt;
  const size_t checked_end = end + trailer.size();
  for (size_t first = end + 1; first-- > 0;) {
    if (heard.compare(first, 2, "m-") != 0 && heard.compare(first, 2, "e-") != 0) continue;
    const uint32_t crc = line_crc(std::string_view(heard).substr(first, checked_end - first));
    if (heard.compare(checked_end, 8, fmt::format("{:08x}", crc)) == 0)
      return heard.substr(first, end - first);
  }
  return std::nullopt;
}

}  // namespace

uint32_t line_crc(std::string_view text) {
  boost::crc_32_type crc;
  crc.process_bytes(text.data(), text.size());
  return crc.checksum();
}

std::optional<std::string> reply_field(const std::string& reply, const std::string& name) {
  const std::string opening = "m-" + name + "-[";
  const size_t line = reply.find(opening);
  if (line == std::string::npos) return std::nullopt;
  const size_t first = line + opening.size();
  return reply.substr(first, reply.find("]\r\n", first) - first);
}

std::string RunnerLink::ask(const std::string& command, Busy busy) {
  const std::string numbered = serial_digits(answered_) + command;
  const std::string framed = fmt::format("!{:08x}{}%", line_crc(numbered), numbered);
  const double timeout_s = busy.most_s + kLinkTimeoutSeconds;
  Stopwatch silence;
  // Silences are counted as well as timed, so that a pause of the host, such as a laptop's sleep, is not
  // blamed on the board.
  for (int damaged = 0, silences = 0; silences < 3 || silence.seconds() < timeout_s;) {
    std::string heard;
    port_.write(framed, kResendSeconds);
    if (const auto reply = await_reply(std::exchange(busy.least_s, 0) + kResendSeconds, heard)) {
      if (reply->starts_with("e-")) break;
      ++answered_;
      return *reply;
    }
    if (heard.empty()) {
      ++silences;
    } else if (++damaged < kMostDamagedReplies) {
      silence = Stopwatch();
    } else {
      throw ContactLost{answered_, true};
    }
  }
  throw ContactLost{answered_};
}

// Gives up early once some other reply has ended and the line has gone quiet.
std::optional<std::string> RunnerLink::await_reply(double time_limit_s, std::string& heard) {
  const Stopwatch waited;
  while (waited.seconds() < time_limit_s && heard.size() < kLongestHearing) {
    throw_if_cancelled(cancel_);
    const std::string more = port_.read(kQuietSeconds);
    if (more.empty() && heard.ends_with(kReadyLine)) break;
    heard += more;
    if (auto reply = valid_reply(heard, answered_)) return reply;
  }
  return std::nullopt;
}

}  // namespace motesmith
