#pragma once

#include "data/options.h"
#include "data/tracking/boxes.h"
#include "data/tracking/frames.h"

// Tracking data is read from the folders and files of the MOTChallenge format.
namespace motesmith {

struct Sequence {
  std::string name;
  // The boxes are in the stored frames' pixels. All three have a list for every frame.
  Boxes truth, unscored, detections;
  Footage footage;  // It has no frames if detections are read.
  double rate_hz = 0;
  int training_frames = 0;  // The frames after these are for testing.

  int length() const { return static_cast<int>(truth.size()); }
};

// Says in words which of its frames are for testing.
std::string split_of(const Sequence& sequence);

// Reads a folder's frames. If the format has no shape, it reads the folder's det/det.txt, or one such file.
Sequence load_sequence(const fs::path& path, const FrameFormat& format);

struct TrackingData {
  std::vector<Sequence> sequences;
  std::vector<int> shape;             // It is the height, width and depth, or empty if detections are read.
  std::vector<std::string> channels;  // These are the frames' colours.
  double rate_hz = 0;                 // This is the highest frame rate, or 0 if it is unknown.
  std::string split_method;
  std::vector<std::string> warnings;
  uint64_t hash = 0;
};

// Returns the folders, at most three levels down, that have gt/gt.txt.
std::vector<fs::path> sequence_folders(const fs::path& root);

// If `reads_frames` has no value, frames are read if the first sequence has any.
TrackingData load_tracking_data(const DataOptions& options, std::optional<bool> reads_frames);

}  // namespace motesmith
