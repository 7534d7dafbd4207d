#pragma once

#include "models/detector.h"
#include "tracking/clips.h"

namespace motesmith {

struct ViewOptions {
  std::vector<int> shape;     // of the clips' frames
  int background_frames = 0;  // This is the background's memory, or 0 if the network is given no foreground.
  double zoom = 1;            // A view is scaled up or down by at most this factor.
  int pasted = 0;             // At most this many objects from other frames are pasted into a view.
  bool has_heatmap = false;
  Shape crop;  // This is the shape of a view's stacked pixels.
};

// Makes a detector's examples. Each is a crop of a pair of frames, scaled, flipped, lit afresh, and perhaps
// with further objects pasted in. The network has only convolutions, so it learns from crops what it would
// from whole frames, and spends less of its time on empty ground.
class TrainingViews {
 public:
  // The clips' sequences must outlive it.
  TrainingViews(const std::vector<Clip>& clips, ViewOptions options);

  // Fills the network's input, and returns the objects in it.
  std::vector<DetectorTarget> draw(Random& random, float* input) const;

 private:
  struct Frame {
    Clip clip;
    int index;
    // The first is the difference from a settled background. The second is from one that has only just begun.
    std::array<Bytes, 2> foregrounds;

    const Sequence& sequence() const { return *clip.sequence; }
  };
  // An object that its foreground sets apart, in the pixels of the model's input.
  struct Cutout {
    size_t frame;
    Box box;
  };
  struct View;

  void add_frames(const Clip& clip);
  void add_cutouts(size_t frame);
  const Frame& drawn_frame(Random& random) const;
  double drawn_scale(double height, Random& random) const;
  void paste(const Cutout& cutout, double scale, Random& random, View& view) const;

  ViewOptions options_;
  double speck_area_;
  std::vector<Frame> frames_;
  std::vector<double> weights_;  // These are the running sums of the frames' chances.
  std::vector<Cutout> cutouts_;
};

// Returns a ViewOptions::crop with room for a few of the clips' objects.
Shape crop_for(const std::vector<Clip>& clips, const ViewOptions& options);

// The median of the clips' true boxes, in the pixels of the model's input.
Box usual_box(const std::vector<Clip>& clips);

}  // namespace motesmith
