#include "target/object_cache.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/hash.h"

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

// The XDG Base Directory Specification gives this place, and says to ignore a relative path.
fs::path user_cache_folder() {
  if (const char* own = std::getenv("XDG_CACHE_HOME"); own && own[0] == '/') return own;
  const char* home = std::getenv("HOME");
  return home && home[0] == '/' ? fs::path(home) / ".cache" : fs::path();
}

fs::path folder_for(const Toolchain& toolchain, const fs::path& scratch) {
  const fs::path root = user_cache_folder();
  const std::optional<std::string> identity = root.empty() ? std::nullopt : toolchain.identity(scratch);
  if (!identity) return {};
  std::error_code ignored;
  fs::create_directories(root, ignored);
  // The objects include the user's own C functions, so others may neither read nor plant them.
  const fs::path own = root / "motesmith";
  mkdir(own.c_str(), S_IRWXU);
  struct stat facts {};
  if (stat(own.c_str(), &facts) != 0 || facts.st_uid != geteuid()) return {};
  fs::path folder = own / hash_digits(hash_text(*identity));
  mkdir(folder.c_str(), S_IRWXU);
  return folder;
}

std::string with_checksum(uint64_t hash, const std::string& object) {
  return hash_digits(hash_text(object, hash)) + object;
}

}  // namespace

std::shared_ptr<ObjectCache> ObjectCache::of(const Toolchain& toolchain, const fs::path& scratch) {
  static std::mutex mutex;
  static std::map<std::vector<std::string>, std::weak_ptr<ObjectCache>> caches;
  // PATH is part of the key, since it decides which compiler has that name.
  const char* path = std::getenv("PATH");
  const std::scoped_lock lock(mutex);
  std::weak_ptr<ObjectCache>& known = caches[toolchain.command_line({path ? path : ""})];
  std::shared_ptr<ObjectCache> cache = known.lock();
  if (!cache) known = cache = std::make_shared<ObjectCache>(folder_for(toolchain, scratch));
  return cache;
}

ObjectCache::Pending ObjectCache::find_or_start(Key key, const std::function<Pending()>& start) {
  constexpr size_t kRecentPrograms = 24;
  const uint64_t hash = key.hash;
  const std::scoped_lock lock(mutex_);
  if (objects_.contains(hash) && !tool_failed(objects_[hash])) return objects_[hash];
  if (key.is_of_one_program) recent_programs_.push_back(hash);
  if (recent_programs_.size() > kRecentPrograms) {
    objects_.erase(recent_programs_.front());
    recent_programs_.pop_front();
  }
  std::optional<std::string> object = key.is_of_one_program ? std::nullopt : stored(hash);
  if (!object) return objects_[hash] = start();
  std::promise<CompiledFile> ready;
  ready.set_value({*std::move(object)});
  return objects_[hash] = ready.get_future().share();
}

// The checksum also rejects a file that another process is still writing.
std::optional<std::string> ObjectCache::stored(uint64_t hash) const {
  if (folder_.empty()) return std::nullopt;
  std::ostringstream contents;
  contents << std::ifstream(folder_ / hash_digits(hash), std::ios::binary).rdbuf();
  const std::string file = contents.str();
  std::string object = file.substr(std::min(file.size(), hash_digits(0).size()));
  return with_checksum(hash, object) == file ? std::optional(std::move(object)) : std::nullopt;
}

void ObjectCache::store(Key key, const std::string& object) const {
  if (folder_.empty() || key.is_of_one_program) return;
  std::ofstream(folder_ / hash_digits(key.hash), std::ios::binary) << with_checksum(key.hash, object);
}

}  // namespace motesmith
