#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/bytes.h"

namespace motesmith {

// Unicorn maps memory in pages of this size for RISC-V, and in smaller ones for Arm.
inline constexpr uint32_t kPageBytes = 4096;

inline uint32_t whole_pages(size_t bytes) { return (bytes + kPageBytes - 1) / kPageBytes * kPageBytes; }

// A region of the emulated RAM that the program may write to.
class Area {
 public:
  // `origin` must be the start of a page.
  Area(std::string name, uint32_t origin, uint32_t bytes)
      : name_(std::move(name)), origin_(origin), bytes_(bytes), pages_(whole_pages(bytes)) {}

  const std::string& name() const { return name_; }
  uint32_t origin() const { return origin_; }
  uint32_t end() const { return origin_ + bytes_; }

  bool holds(uint32_t address, uint32_t bytes) const { return uint64_t{address - origin_} + bytes <= bytes_; }
  std::byte* at(uint32_t address) { return pages_.data() + (address - origin_); }
  std::span<std::byte> contents() { return {pages_.data(), bytes_}; }
  std::span<std::byte> pages() { return pages_; }

 private:
  std::string name_;
  uint32_t origin_, bytes_;
  Bytes pages_;
};

// The areas lie far apart, unlike on the chip, so that an overrun of one cannot hide in the next. RAM is
// assumed to have no wait states, so their addresses do not affect the timing.
struct Ram {
  Area workspace, stack, state, statics, sample, block_call;
};

}  // namespace motesmith
