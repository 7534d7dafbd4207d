#pragma once

#include "ops/signal/framing.h"

// The integer spectrograms share these tables. ms_fixed_front_ends.h describes their layouts.
namespace motesmith::ops {

inline constexpr int kTaperPeak = 32767;

// Returns the size of the FFT, which is at least 8.
int fixed_transform_size(int length);

// Checks that a node's last two inputs are its taper and half a turn of cosines, and that it has `levels`
// levels. Returns the type of its bands.
TensorType fixed_bands_type(const Node& node, int levels);
ms_framing_t fixed_framing_of(const Node& node);

// These make those two inputs.
Value fixed_taper(int length);
Value fixed_cosines(int length, int magnitude);

// Returns the sum of the squares of a taper's integers.
double taper_energy(const Value& taper);

// Returns a power's logarithm, with the kernels' fractional bits.
int level_of(double power);

// Packs two 16-bit values into a word.
inline int32_t halves_to_word(int lower, int upper) { return upper * 65536 + static_cast<uint16_t>(lower); }

// A stage has a twiddle factor for each of three inputs of each butterfly. Either may be the outer loop.
enum class TwiddleOrder { by_butterfly, by_input };

// Returns each stage's twiddle factors, and then the last step's times `last_factor`.
std::vector<int32_t> fixed_twiddles(const Node& node, TwiddleOrder order, double last_factor);

std::vector<uint16_t> band_filters(const Node& node);

}  // namespace motesmith::ops
