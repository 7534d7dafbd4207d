#pragma once

#include <span>

#include "data/alarms/scenes.h"

namespace motesmith {

// Writes a scene as a 16-bit microphone would record it. `out` has whole rows.
void mix_samples(const Dataset& data, const Scene& scene, std::span<float> out);

}  // namespace motesmith
