#pragma once

#include <array>
#include <string>
#include <vector>

namespace motesmith {

// The three axes of one sensor.
struct Triad {
  std::array<int, 3> channels;  // x, y, z
  std::string name;             // what the channels' names share, without a unit; "xyz" if that is nothing
};

// Goes by names alone, such as ax, accX, acc_x or "Gyroscope X (deg/s)". In order of first column.
std::vector<Triad> find_triads(const std::vector<std::string>& channels);

}  // namespace motesmith
