#pragma once

namespace motesmith {

// What the compiler's cost model needs to know of a core and its flash. A study stores it, so that an export
// takes the same form as the program that was measured. The default is a Cortex-M4 with no wait states.
struct Target {
  bool has_fpu = true;
  bool has_dsp = true;  // True if the core has Arm's DSP extension.
  int flash_wait_states = 0;
  int flash_read_bytes = 4;   // The flash delivers this many bytes in one access.
  int flash_cache_bytes = 0;  // The size of the cache that constants are read through.
};

}  // namespace motesmith
