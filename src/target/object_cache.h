#pragma once

#include <deque>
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

// A thread-safe cache of the kernels that a toolchain has compiled, by the hash of their sources. It also
// keeps them in the user's cache folder, for later runs. A file there that is damaged, or cannot be read or
// written, costs only a compilation.
class ObjectCache {
 public:
  using Pending = std::shared_future<CompiledFile>;

  struct Key {
    uint64_t hash = 0;
    // Such an object is kept only in memory, and only while it is recent, for the test of a search's winner.
    bool is_of_one_program = false;
  };

  // Returns a cache that is shared for as long as anyone holds it, so that the QEMU check reuses a search's
  // objects.
  static std::shared_ptr<ObjectCache> of(const Toolchain& toolchain, const fs::path& scratch);

  // With an empty `folder`, nothing is kept on disk.
  explicit ObjectCache(fs::path folder) : folder_(std::move(folder)) {}

  Pending find_or_start(Key key, const std::function<Pending()>& start);
  void store(Key key, const std::string& object) const;

 private:
  std::optional<std::string> stored(uint64_t hash) const;

  fs::path folder_;
  std::mutex mutex_;
  std::map<uint64_t, Pending> objects_;
  std::deque<uint64_t> recent_programs_;
};

}  // namespace motesmith
