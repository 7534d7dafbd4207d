#pragma once

#include <atomic>
#include <mutex>
#include <variant>
#include <vector>

#include "target/image.h"
#include "target/object_cache.h"

namespace motesmith {

// The text of a file under boards/.
std::string board_asset(const std::string& path);
// From reset to motesmith_main.
std::string startup_code_for(const Board& board);
// The regions are far longer than the memories, so that a program too large still links and has a size.
std::string linker_script_for(const MemoryMap& memory);

// Links an export with the board's start-up code and the harness. Thread-safe.
// A file that does not include model.h is the same for many candidates, so it is compiled only once.
class FirmwareBuilder {
 public:
  FirmwareBuilder(const Board& board, const fs::path& scratch_parent, const MemoryMap& memory);

  // The image, or the compiler's message.
  std::variant<Image, std::string> build(std::vector<TextFile> sources, bool self_test);

 private:
  std::shared_ptr<ObjectCache> current_cache();
  CompiledFile compile(const fs::path& folder, const std::string& source);

  std::string startup_code_, linker_script_;
  Toolchain toolchain_;
  std::mutex cache_mutex_;
  std::shared_ptr<ObjectCache> cache_;
  TemporaryFolder scratch_;
  std::vector<std::mutex> lanes_;  // one for each core; a compiler holds one while it runs
  std::atomic<size_t> next_lane_ = 0;
};

}  // namespace motesmith
