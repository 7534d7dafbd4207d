#pragma once

#include "task/task.h"
#include "tracking/clips.h"
#include "tracking/tracker_programs.h"

namespace motesmith {

// The settings of a tracking task, and which of them the strategy searches.
class TrackingRecipe {
 public:
  TrackingRecipe(const Task& task, const TrackingData& data, int64_t ram_bytes);

  const Space& space() const { return space_; }
  // With frames, each trial tunes these to its own detections, which is far quicker than a trial each. The
  // first are the tracker's, and the second change the detections themselves.
  std::vector<Parameter> tracker_parameters(const Point& point) const;
  std::vector<Parameter> detection_parameters(const Point& point) const;
  // Adds a default for each searched or tuned parameter that the point lacks.
  Point with_defaults(Point point) const;
  // The defaults, once for each backbone.
  std::vector<Point> starts() const;
  const std::optional<ScoreScale>& score_scale() const { return score_scale_; }

 private:
  Space space_;
  std::vector<Parameter> tracker_, detection_;
  Point defaults_;
  std::optional<ScoreScale> score_scale_;
};

// The tracker with its default settings, and with room for the busiest frame of these detections.
Program default_tracker(Sequence sequence);

}  // namespace motesmith
