#pragma once

#include "tracking/clips.h"

namespace motesmith {

// Keeps a few of a test clip's frames, as the model saw them, with their true boxes and tracks.
void add_frame_pictures(const Clip& clip, const std::vector<int>& shape, const Boxes& tracks,
                        TestResult& test);

std::string frame_pictures(const TestResult& test);

}  // namespace motesmith
