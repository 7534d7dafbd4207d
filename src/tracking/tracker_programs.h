#pragma once

#include "data/tracking/tracking_data.h"
#include "graph/graph.h"
#include "models/settings.h"

// TinyNS's Neuro-to-Symbol form for tracking: something finds boxes in a frame, and a tracker joins them.
namespace motesmith {

// The values of "model.backbone".
inline constexpr const char *kCenterNet = "centernet", *kBlobs = "blobs", *kDetections = "detections";

// Brings a detector's scores between 0 and 1, as the logistic of gain * score + offset.
struct ScoreScale {
  double gain, offset;

  double of(double score) const { return 1 / (1 + std::exp(-gain * score - offset)); }
};

// Returns nothing if the training frames' scores already lie from 0 to 1.
std::optional<ScoreScale> score_scale_of(const std::vector<Sequence>& sequences);

// The settings of ms_track.
std::vector<float> tracker_constants(const Point& point);

// Each program has the entries `run`, `push` and `follow`. A frame of this one is rows of detections.
Program tracker_program(const Point& point, const std::optional<ScoreScale>& scale);
Program blob_program(const Point& point, const std::vector<int>& shape);
// `network` is the detector's, for stacked frames of any size.
Program detector_program(const Point& point, const Graph& network, const std::vector<int>& shape);

// Makes each result the detections that the tracker was given, in place of its reports.
Program giving_detections(Program program);

}  // namespace motesmith
