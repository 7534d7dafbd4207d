#pragma once

#include "base/bytes.h"
#include "data/options.h"

// Sequences for tracking, in the folders and files of MOTChallenge.
namespace motesmith {

struct Box {
  int id = 0;
  double left = 0, top = 0, width = 0, height = 0, score = 1;
};
using Boxes = std::vector<std::vector<Box>>;  // for each frame, from frame 1

// Truth leaves out rows whose seventh value is 0, and detections are sorted by falling score.
enum class BoxFile { truth, detections, tracks };
Boxes read_boxes(const fs::path& file, BoxFile kind);
std::string boxes_text(const Boxes& tracks);

struct Sequence {
  std::string name;
  Boxes truth, detections;      // in the stored frames' pixels; a sequence has as many of each as of frames
  std::vector<Bytes> frames;    // of the model's size, if a detector reads them
  double across = 1, down = 1;  // stored pixels for each of the model's
  double rate_hz = 0;
  bool test = false;

  int length() const { return static_cast<int>(truth.size()); }
};

// A folder with frames or det/det.txt, or a file of detections. With `reads_frames`, `shape` is as
// data.shape, and is set if it was empty.
Sequence load_sequence(const fs::path& path, bool reads_frames, std::vector<int>& shape);

struct TrackingData {
  std::vector<Sequence> sequences;
  std::vector<int> shape;             // height, width and depth; empty where detections are read
  std::vector<std::string> channels;  // of the frames
  double rate_hz = 0;                 // the highest; 0 if unknown
  std::string split_method;
  uint64_t hash = 0;
};

// Those at most three levels down that have gt/gt.txt.
std::vector<fs::path> sequence_folders(const fs::path& root);

// Frames are read if `reads_frames` says so or, where it does
// not say, if the first sequence has any.
TrackingData load_tracking_data(const DataOptions& options, std::optional<bool> reads_frames);

}  // namespace motesmith
