#pragma once

#include "windowed/predict.h"

namespace motesmith {

// Pushes the request's normal recordings while calibrating, as firmware would. Returns the program with what
// it learned as a constant, so that it is calibrated after every reset and on any device.
Deployment calibrated_deployment(const PredictRequest& request);

}  // namespace motesmith
