#pragma once

#include "data/tracking/tracking_data.h"
#include "graph/graph.h"
#include "models/settings.h"
#include "task/task.h"

namespace motesmith {

// TinyNS's Neuro-to-Symbol form for tracking: a detector, or the user's own detections, and then a tracker.
class TrackingRecipe {
 public:
  TrackingRecipe(const Task& task, const TrackingData& footage, int64_t ram_bytes);

  const Space& space() const { return space_; }
  // The detector's thresholds, which each trial tunes to its network. Empty with no detector.
  const std::vector<Parameter>& tuned() const { return tuned_; }
  // Adds a default for each searched or tuned parameter that the point lacks.
  Point with_defaults(Point point) const;
  std::vector<Point> starts() const;

 private:
  Space space_;
  std::vector<Parameter> tuned_;
  Point defaults_;
};

// The tracker's default settings, with room for the busiest frame.
Point default_tracker(const Sequence& sequence);

// Each has the entries `run`, `push` and `follow`. A frame of the first is rows of detections.
Program tracker_program(const Point& point);
// `network` is the detector's, from floats of `shape` with the previous frame and heatmap as further
// channels.
Program detector_program(const Point& point, const Graph& network, const std::vector<int>& shape);

}  // namespace motesmith
