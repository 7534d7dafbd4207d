#include "windowed/training/table_cache.h"

#include <gmock/gmock.h>

#include <future>

#include "base/cancel.h"

namespace motesmith {
namespace {

// Each table holds its index among the keys.
std::vector<Table> numbered_tables(const std::vector<size_t>& indices) {
  std::vector<Table> tables;
  tables.reserve(indices.size());
  for (const size_t i : indices)
    tables.push_back(std::make_shared<std::vector<float>>(1, static_cast<float>(i)));
  return tables;
}

TEST(TableCache, ATableThatIsBeingComputedIsSkippedOrAwaitedButNotComputedAgain) {
  TableCache cache;
  std::future<std::optional<std::vector<Table>>> other;
  const auto first = cache.get({7}, IfBusy::wait, {}, [&](const std::vector<size_t>& indices) {
    EXPECT_FALSE(cache.get({8, 7}, IfBusy::skip, {}, numbered_tables));
    other = std::async(std::launch::async, [&] {
      return cache.get({8, 7}, IfBusy::wait, {}, numbered_tables);
    });
    return numbered_tables(indices);
  });
  EXPECT_EQ(other.get().value()[1], first.value()[0]);
}

TEST(TableCache, ACancelledComputationLeavesItsTablesToOthers) {
  TableCache cache;
  EXPECT_THROW(cache.get({7}, IfBusy::wait, {}, [](const auto&) -> std::vector<Table> { throw Cancelled(); }),
               Cancelled);
  EXPECT_TRUE(cache.get({7}, IfBusy::skip, {}, numbered_tables));
}

}  // namespace
}  // namespace motesmith
