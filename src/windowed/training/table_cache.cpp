#include "windowed/training/table_cache.h"

#include <algorithm>

#include "base/cancel.h"

namespace motesmith {

std::optional<std::vector<Table>> TableCache::get(const std::vector<uint64_t>& keys, IfBusy if_busy,
                                                  const std::stop_token& cancel, const Compute& compute) {
  std::unique_lock lock(mutex_);
  const auto are_free = [&] {
    return std::ranges::none_of(keys, [&](uint64_t key) { return busy_.contains(key); });
  };
  if (if_busy == IfBusy::skip && !are_free()) return std::nullopt;
  freed_.wait(lock, cancel, are_free);
  throw_if_cancelled(cancel);
  std::vector<Table> tables;
  std::vector<size_t> missing;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!tables.emplace_back(find(keys[i]))) missing.push_back(i);
  }
  if (missing.empty()) return tables;

  const auto release = [&] {
    if (!lock) lock.lock();
    for (const size_t i : missing) busy_.erase(keys[i]);
    freed_.notify_all();
  };
  try {
    for (const size_t i : missing) busy_.insert(keys[i]);
    lock.unlock();
    const std::vector<Table> computed = compute(missing);
    lock.lock();
    for (size_t i = 0; i < missing.size(); ++i) keep(keys[missing[i]], tables[missing[i]] = computed[i]);
  } catch (...) {
    release();
    throw;
  }
  release();
  return tables;
}

Table TableCache::find(uint64_t key) {
  const auto found = kept_.find(key);
  if (found == kept_.end()) return nullptr;
  found->second.last_use = ++uses_;
  return found->second.table;
}

void TableCache::keep(uint64_t key, const Table& table) {
  if (table->size() > most_floats_ || !kept_.emplace(key, Kept{table, ++uses_}).second) return;
  kept_floats_ += table->size();
  while (kept_floats_ > most_floats_) {
    const auto oldest =
        std::ranges::min_element(kept_, {}, [](const auto& entry) { return entry.second.last_use; });
    kept_floats_ -= oldest->second.table->size();
    kept_.erase(oldest);
  }
}

}  // namespace motesmith
