#pragma once

#include "data/tracking/tracking_data.h"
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

// The clip as the program's `push` takes it. If a frame has more detections than fit, the weakest are left
// out.
Bytes samples_of(const Clip& clip, const Program& program);

// The tracks that the program gives, in the stored frames' pixels.
Boxes tracks_in(const Clip& clip, const Program& program, const StreamRunner& run);

// A tracker's time depends on what it sees, so it is measured on this many of the busiest frames.
inline constexpr int kTrackerFrames = 12, kDetectorFrames = 2;

// So many frames of one clip, ending with the frame that has the most boxes.
Clip busiest_of(std::vector<Clip> clips, int frames);

// What `run` would be given after the clip's frames, with no tracks.
Bytes last_window(const Program& program, const Clip& clip);

}  // namespace motesmith
