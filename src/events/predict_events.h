#pragma once

#include "windowed/predict.h"

namespace motesmith {

// `predict` for a program that has rules: their outputs for each window, and the events that they give.
api::Answer predict_events(const PredictRequest& request, const OutputHead& head);

}  // namespace motesmith
