#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>

#include "target/serial_port.h"

namespace motesmith {

// Thrown when the firmware stops giving valid replies, or has lost its state. Only a reset can show why.
struct ContactLost {
  int command = 0;          // This many commands were answered before.
  bool is_garbled = false;  // If it is true, bytes did arrive, so the serial line may be at fault.
};

// Returns the CRC-32 that protects each command and each reply.
uint32_t line_crc(std::string_view text);

// Returns the text between the brackets of a reply's "m-NAME-[...]" line.
std::optional<std::string> reply_field(const std::string& reply, const std::string& name);

// Sends checksummed commands to freshly reset firmware, in the protocol of boards/runner/line.c. A command is
// resent until a valid reply comes, and the firmware carries it out only once.
class RunnerLink {
 public:
  RunnerLink(const fs::path& port, int baud, std::stop_token cancel)
      : port_(port, baud), cancel_(std::move(cancel)) {}

  // The least and the most time for which the firmware will be busy with a command.
  struct Busy {
    double least_s, most_s;
  };

  // Returns the reply's lines. Throws ContactLost, or Disconnected if the port has gone.
  std::string ask(const std::string& command, Busy busy = {0, 0});

  // Call this for a reply that passed its checksum but makes no sense. The serial line is then not at fault.
  [[noreturn]] void reject_reply() const { throw ContactLost{answered_}; }

 private:
  std::optional<std::string> await_reply(double time_limit_s, std::string& heard);

  SerialPort port_;
  std::stop_token cancel_;
  int answered_ = 0;
};

}  // namespace motesmith
