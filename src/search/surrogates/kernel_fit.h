#pragma once

#include "search/surrogates/encoding.h"
#include "search/surrogates/gaussian_process.h"

namespace motesmith {

// The most probable kernel for standardised samples, with one length for each parameter. The priors are
// log-normal, and decide nearly everything while there are fewer samples than parameters.
Kernel fit_kernel(const Encoding& encoding, const Samples& samples);

}  // namespace motesmith
