#pragma once

#include "import/operand.h"

// These functions of one quantised value round exactly as TFLite Micro does. Their argument has had its zero
// point subtracted.
namespace motesmith::importer::tflite {

int rescaled(int centred, double factor);
// The logistic's result has a scale of 1/256 and a zero point of -128. That of tanh has 1/128 and 0.
int logistic_int8(int centred, float scale);
int tanh_int8(int centred, float scale);

// Applies `function` to an 8-bit `x`, and saturates its results, which are quantised as `like` is.
Operand looked_up(const Operand& x, const Operand& like, const std::function<int(int centred)>& function);

}  // namespace motesmith::importer::tflite
