#pragma once

#include "data/detect/sensors.h"
#include "graph/graph.h"
#include "models/settings.h"

namespace motesmith {

// What the library must know of the recordings.
struct Channels {
  int count = 0;
  std::vector<Triad> triads;
  std::vector<float> count_scales;  // the size of one count of each; empty if the program takes floats
};

// In fixed point, all the work on each sample is integer.
enum class Arithmetic { floating, fixed };

// "features.mean" and the other switches that each add values, for these channels.
std::vector<std::string> feature_switches(const Channels& channels);
bool is_feature_without_gradient(const std::string& setting);

// Those switches, and the features' own settings.
std::vector<Setting> feature_settings(const Channels& channels, int shortest_window);

// A [time, channels] window of floats or counts, as finite floats. In fixed point, counts stay unscaled, so
// that the network's own scaling can read them directly.
Value build_readings(const Value& window, const Channels& channels, Arithmetic arithmetic);

// The chosen features of such a window, side by side: [features], or [frames, features].
Value build_features(const Value& window, const Channels& channels, Arithmetic arithmetic,
                     const Point& point);
// Nearly the same features of readings as floats, by steps that have gradients.
Value build_differentiable_features(const Value& readings, const Channels& channels, const Point& point);

}  // namespace motesmith
