#pragma once

#include "base/bytes.h"
#include "data/options.h"

// Tracking data is read from the folders and files of the MOTChallenge format.
namespace motesmith {

struct Box {
  int id = 0;
  double left = 0, top = 0, width = 0, height = 0, score = 1;
};
using Boxes = std::vector<std::vector<Box>>;  // There is a list for each frame, starting with frame 1.

// In a truth file, rows whose seventh value is 0 are skipped. Detections are sorted by falling score.
enum class BoxFile { truth, detections, tracks };
Boxes read_boxes(const fs::path& file, BoxFile kind);
std::string boxes_text(const Boxes& tracks);

struct Sequence {
  std::string name;
  Boxes truth, detections;    // The boxes are in the stored frames' pixels. Both have a list for every frame.
  std::vector<Bytes> frames;  // If a detector reads the frames, they are here at the model's size.
  double across = 1, down = 1;  // These are the stored pixels for each pixel of the model's input.
  double rate_hz = 0;
  bool test = false;

  int length() const { return static_cast<int>(truth.size()); }
};

// Reads a folder with frames or det/det.txt, or one file of detections. If it reads frames, it resizes them
// to `shape`, or sets `shape` if that was empty.
Sequence load_sequence(const fs::path& path, bool reads_frames, std::vector<int>& shape);

struct TrackingData {
  std::vector<Sequence> sequences;
  std::vector<int> shape;             // It is the height, width and depth, or empty if detections are read.
  std::vector<std::string> channels;  // These are the frames' colours.
  double rate_hz = 0;                 // This is the highest frame rate, or 0 if it is unknown.
  std::string split_method;
  uint64_t hash = 0;
};

// Returns the folders, at most three levels down, that have gt/gt.txt.
std::vector<fs::path> sequence_folders(const fs::path& root);

// If `reads_frames` has no value, frames are read if the first sequence has any.
TrackingData load_tracking_data(const DataOptions& options, std::optional<bool> reads_frames);

}  // namespace motesmith
