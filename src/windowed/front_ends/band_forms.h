#pragma once

#include "graph/graph.h"
#include "models/settings.h"

// Signals and sound share these steps on log bands, which have a row for each frame.
namespace motesmith {

// Returns "features.normalize", which is active for these inputs, and the settings of averaged bands.
std::vector<Setting> band_settings(const Choices& inputs);

bool normalizes(const Point& point, const char* way);

// Subtracts the window's mean, which removes its gain, or each band's, which removes its microphone too.
Value normalized_bands(const Value& bands, const Point& point);

// Returns each band's mean over time. The point may leave out their common level, and add the logarithm of
// each one's variance.
Value averaged_bands(const Value& frames, const Point& point);

}  // namespace motesmith
