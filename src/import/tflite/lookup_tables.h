#pragma once

#include "import/operand.h"

// Functions of one level, rounded exactly as TFLite Micro rounds them. They take a level less its zero point.
namespace motesmith::importer::tflite {

int rescaled(int centred, double factor);
// These give a level of their fixed output: steps of 1/256 from -128, and of 1/128 from 0.
int logistic_int8(int centred, float scale);
int tanh_int8(int centred, float scale);

// Applies `function` to an 8-bit `x`, and saturates its results, which are levels of `like`.
Operand looked_up(const Operand& x, const Operand& like, const std::function<int(int centred)>& function);

}  // namespace motesmith::importer::tflite
