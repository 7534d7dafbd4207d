#pragma once

#include "train/trainer.h"

namespace motesmith {

// When to train on with the rounding in view. With `if_hurt`, only where rounding raises the loss on training
// rows, and the result is kept only if it does better there.
enum class FineTuning { never, if_hurt, always };

struct Quantized {
  Graph network;
  Graph source;  // the float network that was rounded
  int tuning_epochs = 0;
};

// The int8 form of a settled network that was trained under `options`.
Quantized quantized(const Graph& network, const LabelledRows& data, std::span<const int> rows,
                    const TrainingOptions& options, FineTuning tuning, const std::stop_token& cancel = {});

}  // namespace motesmith
