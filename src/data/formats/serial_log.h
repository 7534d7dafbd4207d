#pragma once

#include <string>
#include <vector>

namespace motesmith {

// What a serial monitor, a plotter or a logging library adds around the numbers of a table.
struct SerialLog {
  std::vector<std::string> names;  // They come from rows such as "aX:0.51, aY:0.13".
  // Each line's time comes from a prefix such as "09:30:00.250 -> " or "I (1234) imu: ", and is NaN without
  // one.
  std::vector<double> arrivals_s;
};

// Removes the names and the prefixes from the text, if most of its first lines have them. Line numbers do not
// change.
SerialLog strip_serial_log(std::string& text);

}  // namespace motesmith
