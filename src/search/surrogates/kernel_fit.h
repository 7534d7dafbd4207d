#pragma once

#include "search/surrogates/encoding.h"
#include "search/surrogates/gaussian_process.h"

namespace motesmith {

// Returns the maximum a posteriori kernel for standardised samples, with one length scale for each parameter.
// The priors are log-normal, and dominate while there are fewer samples than parameters.
MaternKernel fit_kernel(const Encoding& encoding, const Samples& samples);

}  // namespace motesmith
