#pragma once

#include "data/alarms/scenes.h"

// objective.detect turns labelled recordings into streams with true events, and into windows of two labels.
namespace motesmith {

// The other label of a detector.
inline constexpr const char* kBackgroundLabel = "background";

// Where a stretch of a mixed stream came from.
struct SoundOrigin {
  double at_s = 0;  // in the stream
  int recording = 0;
  double source_s = 0, speed = 1;
};

// How a sound detector's data was mixed.
struct Mixing {
  EventShape shape;
  ClipPool training, validation;
  int validation_unit = 0;  // The streams and windows of this unit are mixed from the validation pool.
  double test_source_hours = 0;
  std::map<int, std::vector<SoundOrigin>> origins;  // by the mixed recording, and in order
};

// A training window holds an event if that ended at most this long before the window does.
inline double latest_answer_s(double window_s) { return std::min(0.3, window_s / 4); }

// Returns a window that holds most of the events, with some time to spare. Throws an InputError unless the
// data suits a detector.
int detector_window_rows(const Dataset& data, const DataOptions& options);
int detector_stride_rows(const Dataset& data, int window_rows);

// Replaces the labels, segments, streams and events of data that has been split.
void prepare_detection(Dataset& data, const DataOptions& options, int window_rows);

// Returns the recording and the time that a user can look up for this time of a stream.
std::pair<std::string, double> recorded_place(const Dataset& data, const Segment& stream, double time_s);

}  // namespace motesmith
