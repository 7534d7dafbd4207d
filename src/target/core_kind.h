#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace motesmith {

// A family of cores that share a cross-compiler and their reset code.
struct Family {
  std::string name;  // It names a folder under boards/.
  std::string compiler;
  std::string library_flag;  // This flag selects the C library.
  std::string packages;      // These Debian packages provide the compiler and the library.
  std::string qemu, qemu_package;

  std::string compiler_remedy() const;
  std::string qemu_remedy() const;
};

// The addresses and sizes that an image is linked for.
struct MemoryMap {
  uint32_t flash_origin, flash_bytes, ram_origin, ram_bytes;
};

struct QemuMachine {
  std::string name;
  MemoryMap memory;
  std::vector<std::string> options;
};

// What is needed to build for a core and to boot it. Its timing is in emulator/cores/.
struct CoreKind {
  std::string name;  // Board files use this name.
  Family family;
  std::vector<std::string> default_flags;
  QemuMachine qemu;
};

std::span<const CoreKind> core_kinds();
// `name` must be that of one of core_kinds().
const CoreKind& core_kind(const std::string& name);

}  // namespace motesmith
