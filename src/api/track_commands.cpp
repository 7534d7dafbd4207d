#include "tracking/tracking_commands.h"

namespace motesmith::api {

Answer track(const Path& detections) { return track_detections(detections); }

Answer score_tracks(const Path& truth, const Path& tracks) { return score_track_files(truth, tracks); }

}  // namespace motesmith::api
