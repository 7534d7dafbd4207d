#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/text.h"

namespace motesmith::api {

// Carries what any thread has to say to a callback that may run only on this one.
class Notices {
 public:
  using Listener = std::function<void(const std::string&)>;

  explicit Notices(Listener listener) : listener_(std::move(listener)) {}

  Listener notifier() {
    return [this](const std::string& notice) {
      {
        const std::scoped_lock lock(mutex_);
        waiting_.push_back(notice);
      }
      if (std::this_thread::get_id() == owner_) deliver();
    };
  }

  void deliver() {
    std::unique_lock lock(mutex_);
    const std::vector<std::string> notices = std::exchange(waiting_, {});
    lock.unlock();
    for (const std::string& notice : notices) {
      if (listener_) listener_(printable_lines(notice));
    }
  }

 private:
  Listener listener_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::mutex mutex_;
  std::vector<std::string> waiting_;
};

}  // namespace motesmith::api
