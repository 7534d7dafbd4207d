#pragma once

namespace motesmith {

// A set-associative cache, which replaces the least recently used line of a set.
struct FlashCache {
  int lines = 0;  // There is no cache if it is 0.
  int line_bytes = 0;
  // This is the lines in a set, or 0 if the cache is fully associative. The number of sets is a power of two.
  int ways = 0;
};

// The timing of a chip's flash memory.
struct FlashTiming {
  int wait_states = 0;
  int read_bytes = 0;     // One access reads this many bytes, which may be less than a cache line.
  bool prefetch = false;  // If it is true, the next code is read while the current code runs.
  FlashCache code_cache, data_cache;
  bool shared_cache = false;  // If it is true, data goes through the code cache too.
};

}  // namespace motesmith
