#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "target/flash_timing.h"

namespace motesmith {

// A cache in front of the flash. A word is what one flash access reads, and a line is filled one word at a
// time. This is the emulator's inner loop, so it is inline, and a hit is one look-up in a table of all lines.
class WordCache {
 public:
  WordCache(const FlashCache& shape, int word_bytes, size_t flash_bytes)
      // Even without a cache, the last word that was read is still buffered.
      : ways_(shape.ways > 0 ? shape.ways : std::max(shape.lines, 1)),
        line_shift_(std::countr_zero<unsigned>(std::max(shape.line_bytes / word_bytes, 1))),
        lines_((flash_bytes / word_bytes >> line_shift_) + 1),
        sets_(std::max<size_t>(shape.lines / ways_, 1)) {}

  // Returns true if the word was in the cache, and puts it there.
  bool touch(uint32_t word) {
    Line& line = lines_[word >> line_shift_];
    const uint32_t bit = 1U << (word & ((1U << line_shift_) - 1));
    line.last_use = ++uses_;
    if (line.words & bit) return true;
    if (line.words == 0) admit(line, sets_[word >> line_shift_ & (sets_.size() - 1)]);
    line.words |= bit;
    return false;
  }

  void clear() {
    for (std::vector<Line*>& set : sets_) {
      for (Line* line : set) line->words = 0;
      set.clear();
    }
  }

 private:
  struct Line {
    uint64_t last_use = 0;
    uint32_t words = 0;  // It has a bit for each word that is filled.
  };

  void admit(Line& line, std::vector<Line*>& set) const {
    if (set.size() < ways_) return set.push_back(&line);
    Line*& oldest = *std::ranges::min_element(set, {}, &Line::last_use);
    oldest->words = 0;
    oldest = &line;
  }

  size_t ways_;
  int line_shift_;
  std::vector<Line> lines_;
  std::vector<std::vector<Line*>> sets_;  // Each set lists its resident lines.
  uint64_t uses_ = 0;
};

// Counts the cycles for which the core waits for flash. Offsets count from the start of the flash.
class FlashModel {
 public:
  FlashModel(const FlashTiming& timing, size_t flash_bytes)
      : timing_(timing),
        word_shift_(std::countr_zero<unsigned>(timing.read_bytes)),
        code_(timing.code_cache, timing.read_bytes, flash_bytes),
        data_(timing.data_cache, timing.read_bytes, flash_bytes) {}

  uint32_t word_of(uint32_t offset) const { return offset >> word_shift_; }

  // Fetches a word of code, whose instructions then run for `cycles`.
  int fetch(uint32_t word, int cycles) {
    int wait = 0;
    if (word != running_word_) {
      const bool prefetched = timing_.prefetch && word == running_word_ + 1;
      // A read takes one cycle more than its wait states, and began when the word before it started to run.
      const int64_t remaining = prefetched ? timing_.wait_states + 1 - running_for_ : timing_.wait_states;
      if (!code_.touch(word)) wait = static_cast<int>(std::clamp<int64_t>(remaining, 0, timing_.wait_states));
      running_word_ = word;
      running_for_ = 0;
    }
    running_for_ += cycles;
    return wait;
  }

  int read(uint32_t offset, int bytes) {
    WordCache& cache = timing_.shared_cache ? code_ : data_;
    int wait = 0;
    for (uint32_t word = word_of(offset); word <= word_of(offset + bytes - 1); ++word) {
      if (!cache.touch(word)) wait += timing_.wait_states;
    }
    return wait;
  }

  void clear() {
    code_.clear();
    data_.clear();
    running_word_ = kNoWord;
  }

 private:
  static constexpr uint32_t kNoWord = 1U << 31;

  FlashTiming timing_;
  int word_shift_;
  WordCache code_, data_;
  uint32_t running_word_ = kNoWord;
  int64_t running_for_ = 0;
};

}  // namespace motesmith
