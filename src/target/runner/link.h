#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>

#include "target/serial_port.h"

namespace motesmith {

// The firmware has stopped answering soundly, or has forgotten what it was told. Only a reset can show why.
struct ContactLost {
  int command = 0;          // how many were answered before
  bool is_garbled = false;  // bytes did come, so the line may be at fault
};

// CRC-32, which checks each command and each reply.
uint32_t line_crc(std::string_view text);

// The text between the brackets of a reply's "m-NAME-[...]" line.
std::optional<std::string> reply_field(const std::string& reply, const std::string& name);

// Checked commands to firmware that has just been reset, as boards/runner/line.c takes them. A command is
// sent until a sound reply comes, and the firmware carries it out only once.
class RunnerLink {
 public:
  RunnerLink(const fs::path& port, int baud, std::stop_token cancel)
      : port_(port, baud), cancel_(std::move(cancel)) {}

  // How long the firmware will surely be busy with a command, and how long it may be.
  struct Busy {
    double least_s, most_s;
  };

  // The reply's lines. Throws ContactLost, or Disconnected if the port has gone.
  std::string ask(const std::string& command, Busy busy = {0, 0});

  // For a reply that passed its check, and makes no sense. The line is then not at fault.
  [[noreturn]] void reject_reply() const { throw ContactLost{answered_}; }

 private:
  std::optional<std::string> await_reply(double time_limit_s, std::string& heard);

  SerialPort port_;
  std::stop_token cancel_;
  int answered_ = 0;
};

}  // namespace motesmith
