#pragma once

#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>

#include "target/toolchain.h"

namespace motesmith {

struct CompiledFile {
  std::string object;  // the file's contents
  BuildError error;
};

// The kernels that a toolchain has compiled, by a hash of their sources. Thread-safe.
class ObjectCache {
 public:
  using Pending = std::shared_future<CompiledFile>;

  // The same one for as long as anyone holds it, so the check under QEMU compiles none of a search's again.
  static std::shared_ptr<ObjectCache> of(const Toolchain& toolchain);

  Pending find_or_start(uint64_t hash, const std::function<Pending()>& start);

 private:
  std::mutex mutex_;
  std::map<uint64_t, Pending> objects_;
};

}  // namespace motesmith
