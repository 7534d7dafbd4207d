#include "study/origin.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"

namespace motesmith {

std::string origin_of(const fs::path& database, const std::string& board) {
  struct statx facts {};
  if (statx(AT_FDCWD, database.c_str(), 0, STATX_INO | STATX_BTIME, &facts) != 0) return "";
  // On a file system that keeps no creation time, that field is zero.
  return hash_digits(hash_text(fmt::format("{} {} {} {} {}", facts.stx_ino, facts.stx_btime.tv_sec,
                                           facts.stx_btime.tv_nsec, geteuid(), board)));
}

}  // namespace motesmith
