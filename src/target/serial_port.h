#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "base/files.h"

namespace motesmith {

// A board or a meter is not there, or has gone. It says nothing about the program, and may mend itself.
class Disconnected : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A descriptor that does not block. Throws Disconnected, or an InputError if the port may not be opened.
int open_port(const fs::path& path);

// A raw 8N1 line with no flow control. It uses termios, because libserialport refuses pseudo-terminals.
// Every call throws Disconnected once the port has gone.
class SerialPort {
 public:
  // A path that is no terminal, or may not be opened, is an InputError.
  SerialPort(const fs::path& path, int baud);
  ~SerialPort();
  SerialPort(const SerialPort&) = delete;
  SerialPort& operator=(const SerialPort&) = delete;

  // False if the other end did not take it all in time.
  bool write(std::string_view bytes, double time_limit_s);
  // Whatever arrives first; empty if nothing does in time.
  std::string read(double time_limit_s);

 private:
  bool is_ready(int events, double time_limit_s) const;

  fs::path path_;
  int descriptor_;
};

}  // namespace motesmith
