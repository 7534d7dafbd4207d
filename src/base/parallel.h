#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <vector>

namespace motesmith {

// Calls `work` for each index from 0 to count - 1, starting them in order on up to `jobs` threads. Once a
// call throws, no more are started, and the exception is rethrown.
inline void in_parallel(int count, int jobs, const std::function<void(int)>& work) {
  std::atomic<int> next = 0;
  const auto take_turns = [&] {
    try {
      for (int index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> threads(std::min(count, jobs));
  // If a thread cannot be started, the calling thread does its work.
  for (std::future<void>& thread : threads)
    thread = std::async(std::launch::async | std::launch::deferred, take_turns);
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace motesmith
