#include "trials/job_queue.h"

#include <utility>

namespace motesmith {

void Job::run_locked() try {
  if (work_) std::exchange(work_, nullptr)();
} catch (...) {
  failure_ = std::current_exception();
}

void Job::attempt() {
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) run_locked();
}

void Job::finish() {
  const std::lock_guard lock(mutex_);
  run_locked();
  if (failure_) std::rethrow_exception(failure_);
}

void Job::withdraw() {
  const std::lock_guard lock(mutex_);
  work_ = nullptr;
}

std::shared_ptr<Job> JobQueue::offer(std::function<void()> work) {
  auto job = std::make_shared<Job>(std::move(work));
  const std::lock_guard lock(mutex_);
  std::erase_if(waiting_, [](const std::weak_ptr<Job>& waiting) { return waiting.expired(); });
  waiting_.push_back(job);
  offered_.notify_one();
  return job;
}

void JobQueue::help() {
  std::unique_lock lock(mutex_);
  if (!offered_.wait_for(lock, std::chrono::milliseconds(5), [&] { return !waiting_.empty(); })) return;
  const std::shared_ptr<Job> job = waiting_.back().lock();
  waiting_.pop_back();
  lock.unlock();
  if (job) job->attempt();
}

}  // namespace motesmith
