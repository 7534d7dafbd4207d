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

  // Runs the work, unless another thread has begun it.
  void attempt();
  // Runs the work, or waits until another thread has. It rethrows what the work threw.
  void finish();
  // Waits for the work if it has begun, and otherwise cancels it.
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
  // Runs the newest job, since a job's owner starts from the oldest. If there is none, it waits a moment for
  // one.
  void help();

 private:
  std::mutex mutex_;
  std::condition_variable offered_;
  std::deque<std::weak_ptr<Job>> waiting_;
};

}  // namespace motesmith
