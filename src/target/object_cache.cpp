#include "target/object_cache.h"

#include <cstdlib>

namespace motesmith {
namespace {

// A failure of the tool says nothing about the file, so it must not be cached.
bool tool_failed(const ObjectCache::Pending& compiled) {
  if (compiled.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  try {
    compiled.get();
    return false;
  } catch (const std::exception&) {
    return true;
  }
}

}  // namespace

std::shared_ptr<ObjectCache> ObjectCache::of(const Toolchain& toolchain) {
  static std::mutex mutex;
  static std::map<std::vector<std::string>, std::weak_ptr<ObjectCache>> caches;
  // PATH is part of the key, since it decides which compiler has that name.
  const char* path = std::getenv("PATH");
  const std::scoped_lock lock(mutex);
  std::weak_ptr<ObjectCache>& known = caches[toolchain.command_line({path ? path : ""})];
  std::shared_ptr<ObjectCache> cache = known.lock();
  if (!cache) known = cache = std::make_shared<ObjectCache>();
  return cache;
}

ObjectCache::Pending ObjectCache::find_or_start(uint64_t hash, const std::function<Pending()>& start) {
  const std::scoped_lock lock(mutex_);
  if (!objects_.contains(hash) || tool_failed(objects_[hash])) objects_[hash] = start();
  return objects_[hash];
}

}  // namespace motesmith
