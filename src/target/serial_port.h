#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "base/files.h"

namespace motesmith {

// Thrown when a board or a meter is missing. It says nothing about the program, and a retry may succeed.
class Disconnected : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Returns a non-blocking descriptor. Throws Disconnected, or an InputError if permission is denied.
int open_port(const fs::path& path);

// A raw 8N1 line with no flow control. It uses termios, because libserialport refuses pseudo-terminals.
// Every call throws Disconnected once the port has gone.
class SerialPort {
 public:
  // Throws an InputError if the path is not a terminal, or if permission is denied.
  SerialPort(const fs::path& path, int baud);
  ~SerialPort();
  SerialPort(const SerialPort&) = delete;
  SerialPort& operator=(const SerialPort&) = delete;

  // Returns false if the other end did not accept all the bytes in time.
  bool write(std::string_view bytes, double time_limit_s);
  // Returns the first bytes that arrive, or nothing on a timeout.
  std::string read(double time_limit_s);

 private:
  bool is_ready(int events, double time_limit_s) const;

  fs::path path_;
  int descriptor_;
};

}  // namespace motesmith
