#pragma once

#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>

#include "target/toolchain.h"

namespace motesmith {

struct CompiledFile {
  std::string object;  // It holds the object file's contents.
  BuildError error;
};

// A thread-safe cache of the kernels that a toolchain has compiled, by the hash of their sources.
class ObjectCache {
 public:
  using Pending = std::shared_future<CompiledFile>;

  // Returns a cache that is shared for as long as anyone holds it, so that the QEMU check reuses a search's
  // objects.
  static std::shared_ptr<ObjectCache> of(const Toolchain& toolchain);

  Pending find_or_start(uint64_t hash, const std::function<Pending()>& start);

 private:
  std::mutex mutex_;
  std::map<uint64_t, Pending> objects_;
};

}  // namespace motesmith
