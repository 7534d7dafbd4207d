#pragma once

#include <atomic>
#include <mutex>
#include <variant>
#include <vector>

#include "target/image.h"
#include "target/object_cache.h"

namespace motesmith {

// Returns the text of a file under boards/.
std::string board_asset(const std::string& path);
// Returns the code that runs from reset until motesmith_main.
std::string startup_code_for(const Board& board);
// The script's regions are far larger than the real memories, so that an oversized program still links and
// can be measured.
std::string linker_script_for(const MemoryMap& memory);

// Links an export with the board's start-up code and the harness. It is thread-safe. A file that does not
// include model.h is the same for many candidates, so its object is cached, even from one run to the next.
class FirmwareBuilder {
 public:
  FirmwareBuilder(const Board& board, const fs::path& scratch_parent, const MemoryMap& memory);

  // Returns the image, or the compiler's error message.
  std::variant<Image, std::string> build(std::vector<TextFile> sources, bool self_test);

 private:
  std::shared_ptr<ObjectCache> current_cache();
  CompiledFile compile(const fs::path& folder, const std::string& source);

  std::string startup_code_, linker_script_;
  Toolchain toolchain_;
  std::mutex cache_mutex_;
  std::shared_ptr<ObjectCache> cache_;
  TemporaryFolder scratch_;
  std::vector<std::mutex> lanes_;  // There is one for each host core, and a running compiler holds one.
  std::atomic<size_t> next_lane_ = 0;
};

}  // namespace motesmith
