#pragma once

#include "data/dataset.h"

// A recording of a fall also holds the motion before and after it. These keep the label to the fall itself.
namespace motesmith {

// Replaces the segments with ones that have the label 1 around an event's peak, and 0 away from any event.
// The events are the listed ones. If there are none, they are found in the segments of `event_label`, and
// have no name yet.
void label_motion(Dataset& data, const DataOptions& options, int event_label, int window_rows);

// For a classifier with listed events: where nearly every recording of a label has an event at its strongest
// motion, only the windows around that keep the label. With two labels, the rest gets the other one.
void narrow_labels_to_events(Dataset& data, int window_rows);

}  // namespace motesmith
