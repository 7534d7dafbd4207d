#pragma once

#include <string>
#include <vector>

namespace motesmith {

// What a serial monitor or plotter has around the numbers of a table.
struct SerialLog {
  std::vector<std::string> names;  // from rows such as "aX:0.51, aY:0.13"
  std::vector<double> arrivals_s;  // for each line, from "09:30:00.250 -> "; NaN if it has none
};

// Takes those out of the text, if most of its first lines have them. Every line keeps its number.
SerialLog strip_serial_log(std::string& text);

}  // namespace motesmith
