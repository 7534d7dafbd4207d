#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

namespace motesmith {

// Work that runs at most once, on whichever thread claims it first, so its result does not depend on who
// helps.
class Job {
 public:
  explicit Job(std::function<void()> work) : work_(std::move(work)) {}

  // Does it unless another thread has begun.
  void attempt();
  // Does it, or waits until it is done. Throws what it threw.
  void finish();
  // Waits if it has begun, and otherwise makes sure that it never will.
  void withdraw();

 private:
  void run_locked();

  std::mutex mutex_;
  std::function<void()> work_;
  std::exception_ptr failure_;
};

// Parts of running trials that a worker with no trial of its own may take. Thread-safe.
class JobQueue {
 public:
  std::shared_ptr<Job> offer(std::function<void()> work);
  // Attempts the newest, since its owner starts from the oldest. Without one, waits a moment for it.
  void help();

 private:
  std::mutex mutex_;
  std::condition_variable offered_;
  std::deque<std::weak_ptr<Job>> waiting_;
};

}  // namespace motesmith
