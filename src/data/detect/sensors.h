#pragma once

#include <array>
#include <string>
#include <vector>

namespace motesmith {

// The three axes of one sensor.
struct Triad {
  std::array<int, 3> channels;  // They are in the order x, y, z.
  std::string name;             // It is what the channels' names share, without a unit, or else "xyz".
};

// Finds three-axis sensors by names such as ax, accX, acc_x or "Gyroscope X (deg/s)". They are returned in
// the order of their first columns.
std::vector<Triad> find_triads(const std::vector<std::string>& channels);

}  // namespace motesmith
