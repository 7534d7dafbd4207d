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
  int length() const { return end - first; }
  BoxSpan truth() const { return std::span(sequence->truth).subspan(first, length()); }
  TrackCounts counts_of(const Boxes& tracks) const {
    return count_tracks(truth(), std::span(sequence->unscored).subspan(first, length()), tracks);
  }
  // A camera has been running before any moment that is scored. So a program that is scored on a clip first
  // sees some earlier frames, if the sequence has any, and learns its background from them.
  Clip with_lead_in() const;
};

// The clip as the program's `push` takes it. If a frame has more detections than fit, the weakest are left
// out.
Bytes samples_of(const Clip& clip, const Program& program);

// What a program gives for each frame of a clip.
struct ClipResults {
  Boxes tracks;                           // These are in the stored frames' pixels.
  std::vector<std::vector<float>> rules;  // Each of the rules' outputs has a value for each frame.
};

ClipResults results_in(const Clip& clip, const Program& program, const StreamRunner& run);
// Converts one frame's reports.
std::vector<Box> reported_boxes(std::span<const float> reports, const Footage& footage);

// A tracker's time depends on what it sees, so it is measured on this many of the busiest frames.
inline constexpr int kTrackerFrames = 12, kDetectorFrames = 2;

// So many frames of one clip, ending with the frame that has the most boxes.
Clip busiest_of(std::vector<Clip> clips, int frames);

// What `run` would be given after the clip's frames, with no tracks.
Bytes last_window(const Program& program, const Clip& clip);

}  // namespace motesmith
