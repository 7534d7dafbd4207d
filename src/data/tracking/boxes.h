#pragma once

#include <string>
#include <vector>

#include "base/files.h"

// Boxes are read from and written to the text files of the MOTChallenge format.
namespace motesmith {

struct Box {
  int id = 0;
  double left = 0, top = 0, width = 0, height = 0, score = 1;
  // A distractor, such as a reflection or a seated person, is neither to be found nor a mistake to report.
  bool is_distractor = false;
};
using Boxes = std::vector<std::vector<Box>>;  // There is a list for each frame, starting with frame 1.

// Returns the intersection over the union.
double overlap_of(const Box& a, const Box& b);

// Both lists have the same frames. A row whose seventh value is 0 is not scored.
struct TrueBoxes {
  Boxes scored, unscored;
};

TrueBoxes read_truth(const fs::path& file);
// Each frame's detections are sorted by falling score.
Boxes read_detections(const fs::path& file);
Boxes read_tracks(const fs::path& file);
std::string boxes_text(const Boxes& tracks);

}  // namespace motesmith
