#include <gmock/gmock.h>
#include <thread>

#include "trials/job_queue.h"

namespace motesmith {
namespace {

TEST(JobQueue, RunOnceOnAHelpersThreadAndHandTheirFailureToTheOwner) {
  JobQueue queue;
  std::vector<std::thread::id> runners;
  const auto withdrawn = queue.offer([&] { runners.emplace_back(); });
  const auto failing = queue.offer([&] {
    runners.push_back(std::this_thread::get_id());
    throw std::runtime_error("broken");
  });
  withdrawn->withdraw();
  std::thread helper([&] {
    queue.help();
    queue.help();
  });
  const std::thread::id helper_id = helper.get_id();
  helper.join();
  EXPECT_THROW(failing->finish(), std::runtime_error);
  EXPECT_THAT(runners, testing::ElementsAre(helper_id));
}

}  // namespace

}  // namespace motesmith
