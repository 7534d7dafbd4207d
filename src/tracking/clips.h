#pragma once

#include "deploy/stream_runner.h"
#include "tracking/track_scoring.h"

namespace motesmith {

// Frames [first, end) of a sequence, counted from 0.
struct Clip {
  const Sequence* sequence;
  int first, end;

  static Clip of(const Sequence& whole) { return {&whole, 0, whole.length()}; }
  std::span<const std::vector<Box>> truth() const {
    return std::span(sequence->truth).subspan(first, end - first);
  }
};

// What the program's `push` takes. Detections beyond its room are the weakest, and are left out.
Bytes samples_of(const Clip& clip, const Program& program);

// In the stored frames' pixels.
Boxes tracks_in(const Clip& clip, const Program& program, const StreamRunner& run);

}  // namespace motesmith
