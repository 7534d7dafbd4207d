#pragma once

#include "train/trainer.h"

namespace motesmith {

// This says when to fine-tune with quantisation-aware training. With `if_hurt`, that happens only if
// quantisation raises the loss on training rows, and the result is kept only if it does better on them.
enum class FineTuning { never, if_hurt, always };

struct Quantized {
  Graph network;
  Graph source;  // This is the float network that was quantised.
  int tuning_epochs = 0;
};

// Quantises a frozen network that was trained under `options` to int8.
Quantized quantized(const Graph& network, const LabelledRows& data, std::span<const int> rows,
                    const TrainingOptions& options, FineTuning tuning, const std::stop_token& cancel = {});

}  // namespace motesmith
