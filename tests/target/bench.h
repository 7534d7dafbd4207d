#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <cstdlib>
#include <future>
#include <mutex>
#include <thread>

#include "base/process.h"
#include "tests/target/programs.h"

namespace motesmith {

template <class Condition>
bool eventually(const Condition& holds) {
  for (int poll = 0; poll < 6000 && !holds(); ++poll)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return holds();
}

// A board on a desk, as bench/server.py plays it, with its flashers first on PATH.
class Bench : public testing::Test {
 protected:
  void SetUp() override {
    server_ = std::async(std::launch::async, [this] {
      return run_process(
          {.argv = {"python3", "-IS", MOTESMITH_SOURCE_DIR "/tests/target/bench/server.py", folder}});
    });
    ASSERT_TRUE(eventually([&] { return fs::exists(folder / "board.toml"); }));
    setenv("PATH", ((folder / "bin").string() + ":" + path_).c_str(), 1);
  }

  void TearDown() override {
    setenv("PATH", path_.c_str(), 1);
    command({"quit"});
    const ProcessResult end = server_.get();
    EXPECT_TRUE(end.succeeded()) << end.errors;
  }

  std::string command(std::vector<std::string> words) const {
    words.insert(words.begin(), folder / "bin/bench");
    const ProcessResult result = run_process({words});
    EXPECT_TRUE(result.succeeded()) << result.errors;
    return result.output;
  }

  int count_of(const std::string& what) const { return std::stoi(command({"count", what})); }

  // `more` continues the [runner] table.
  Board board(const std::string& more = "") const {
    write_file(folder / "mine.toml", read_file(folder / "board.toml") + more);
    return load_board(folder / "mine.toml");
  }

  std::unique_ptr<Device> open(const Board& described) {
    return open_board(described, folder, [this](const std::string& news) {
      const std::scoped_lock lock(mutex_);
      told_.push_back(news);
    });
  }

  std::vector<std::string> told() {
    const std::scoped_lock lock(mutex_);
    return told_;
  }

  bool is_told(size_t times) {
    return eventually([&] { return told().size() >= times; });
  }

  TemporaryFolder scratch;
  // With what Tcl, a shell or a wildcard would trip over.
  const fs::path folder = [this] {
    fs::create_directory(scratch.path() / "a {desk [$1]");
    return scratch.path() / "a {desk [$1]";
  }();

 private:
  std::string path_ = getenv("PATH");
  std::future<ProcessResult> server_;
  std::mutex mutex_;
  std::vector<std::string> told_;
};

}  // namespace motesmith
