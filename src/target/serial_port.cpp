#include "target/serial_port.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <cmath>
#include <system_error>

#include "base/error.h"
#include "base/stopwatch.h"

namespace motesmith {
namespace {

bool set_raw(int descriptor, int baud) {
  termios line{};
  if (tcgetattr(descriptor, &line) != 0) return false;
  cfmakeraw(&line);
  line.c_cflag = (line.c_cflag | CLOCAL | CREAD) & ~(CSTOPB | CRTSCTS);
  line.c_iflag &= ~IXOFF;
  return cfsetspeed(&line, baud) == 0 && tcsetattr(descriptor, TCSANOW, &line) == 0;
}

}  // namespace

int open_port(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor >= 0) return descriptor;
  const std::error_code why(errno, std::generic_category());
  if (why == std::errc::permission_denied)
    throw InputError(path.string(), why.message(), "Join the port's group, which is often dialout.");
  throw Disconnected(fmt::format("{}: {}", path.string(), why.message()));
}

SerialPort::SerialPort(const fs::path& path, int baud) : path_(path), descriptor_(open_port(path)) {
  if (set_raw(descriptor_, baud)) return;
  close(descriptor_);
  throw InputError(path.string(), fmt::format("not a serial port that runs at {} baud", baud),
                   "Give a port such as /dev/ttyACM0, and a standard rate such as 115200.");
}

SerialPort::~SerialPort() { close(descriptor_); }

bool SerialPort::is_ready(int events, double time_limit_s) const {
  const Stopwatch waited;
  pollfd watched{descriptor_, static_cast<short>(events), 0};
  for (;;) {
    const double left_s = std::max(time_limit_s - waited.seconds(), 0.0);
    const int ready = poll(&watched, 1, static_cast<int>(std::ceil(1e3 * left_s)));
    if (ready >= 0 || errno != EINTR) return ready != 0;
  }
}

bool SerialPort::write(std::string_view bytes, double time_limit_s) {
  while (!bytes.empty()) {
    if (!is_ready(POLLOUT, time_limit_s)) return false;
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EAGAIN) throw Disconnected(path_.string() + " has gone");
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return true;
}

std::string SerialPort::read(double time_limit_s) {
  if (!is_ready(POLLIN, time_limit_s)) return {};
  std::string bytes(size_t{1} << 16, '\0');
  const ssize_t count = ::read(descriptor_, bytes.data(), bytes.size());
  if (count == 0 || (count < 0 && errno != EAGAIN)) throw Disconnected(path_.string() + " has gone");
  bytes.resize(std::max<ssize_t>(count, 0));
  return bytes;
}

}  // namespace motesmith
