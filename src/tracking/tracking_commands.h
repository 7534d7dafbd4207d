#pragma once

#include "problem/kind_handler.h"

namespace motesmith {

api::Answer inspect_sequences(const Task& task);
api::Answer predict_tracks(const PredictRequest& request);

// `motesmith track`: the tracker with its default settings, on a file of detections.
api::Answer track_detections(const fs::path& detections);
// `motesmith score-tracks`.
api::Answer score_track_files(const fs::path& truth, const fs::path& tracks);

}  // namespace motesmith
