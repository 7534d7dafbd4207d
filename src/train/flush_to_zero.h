#pragma once

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace motesmith {

// Adam's moments decay into subnormal numbers, which x86 handles a hundred times slower. Scoring runs without
// this, as the device does.
struct FlushToZero {
#ifdef __SSE__
  FlushToZero() { _mm_setcsr(saved | 0x8040); }
  ~FlushToZero() { _mm_setcsr(saved); }
  unsigned saved = _mm_getcsr();
#endif
};

}  // namespace motesmith
