#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <vector>

namespace motesmith {

// Values for every window, a row each.
using Table = std::shared_ptr<const std::vector<float>>;

// What to do about a table that another thread is computing.
enum class IfBusy { wait, skip };

// Keeps the tables that were used last, and lets only one thread compute each. Thread-safe.
class TableCache {
 public:
  static constexpr size_t kMostFloats = 16'000'000;
  explicit TableCache(size_t most_floats = kMostFloats) : most_floats_(most_floats) {}

  // Computes the tables whose keys have these indices.
  using Compute = std::function<std::vector<Table>(const std::vector<size_t>& indices)>;

  // Returns a table for each key, or nothing if it skipped them.
  std::optional<std::vector<Table>> get(const std::vector<uint64_t>& keys, IfBusy if_busy,
                                        const std::stop_token& cancel, const Compute& compute);

 private:
  struct Kept {
    Table table;
    uint64_t last_use;
  };

  Table find(uint64_t key);
  void keep(uint64_t key, const Table& table);

  size_t most_floats_;
  std::mutex mutex_;
  std::condition_variable_any freed_;
  std::set<uint64_t> busy_;
  std::map<uint64_t, Kept> kept_;
  size_t kept_floats_ = 0;
  uint64_t uses_ = 0;
};

}  // namespace motesmith
