// The STM32 start-up code, against a model of the chips' registers.
#include <gmock/gmock.h>

#include <sstream>

#include "base/error.h"
#include "base/process.h"
#include "target/runner/firmware.h"

namespace motesmith {
namespace {

class MockChip {
 public:
  explicit MockChip(const Board& board) {
    for (const TextFile& file : runner_sources(board, board.runner.value_or(RunnerSettings{}))) {
      write_file(folder_.path() / file.name, file.text);
    }
    const std::string source = MOTESMITH_SOURCE_DIR "/tests/target/bench/mock_stm32.c";
    const ProcessResult built =
        run_process({{"cc", "-std=c99", "-Wall", "-Werror", "-I.", source, "-o", "mock"}, folder_.path()});
    EXPECT_TRUE(built.succeeded()) << built.errors;
  }

  std::map<std::string, std::string> start(const std::string& stuck_flag = "") const {
    const ProcessResult result = run_process({{folder_.path() / "mock", stuck_flag}});
    EXPECT_TRUE(result.succeeded()) << result.errors;
    std::map<std::string, std::string> state{{"baud", "0"}};
    std::istringstream lines(result.output);
    for (std::string key; std::getline(lines, key, '=');) std::getline(lines, state[key]);
    // A UART bears about 3%, and the oscillator may take 1% of that.
    EXPECT_NEAR(std::stod(state["baud"]), 115200, 0.01 * 115200);
    return state;
  }

 private:
  TemporaryFolder folder_;
};

TEST(Stm32, EachBoardReachesItsFilesClockAndFlashTiming) {
  const std::vector<std::array<std::string, 5>> boards{{"nucleo-f446re", "180", "0x705", "PA8", "38"},
                                                       {"stm32f407vet6", "168", "0x705", "PA8", "38"},
                                                       {"nucleo-l476rg", "80", "0x604", "PA8", "38"},
                                                       {"nucleo-l4r5zi", "120", "0x605", "PF13", "70"}};
  for (const auto& expected : boards) {
    SCOPED_TRACE(expected[0]);
    const Board board = load_board(expected[0]);
    auto state = MockChip(board).start();
    EXPECT_EQ(state["problem"], "");
    EXPECT_EQ(state["mhz"], expected[1]);
    EXPECT_EQ(state["flash"], expected[2]);
    EXPECT_EQ(state["high"], expected[3]);
    EXPECT_EQ(state["low"], expected[3]);
    EXPECT_EQ(state["interrupt"], expected[4]);
    EXPECT_EQ(state["sent"], "65");
    EXPECT_NO_THROW(open_board(board, fs::temp_directory_path(), {}));
  }
}

TEST(Stm32, SlowerClocksWorkToo) {
  for (const char* name : {"nucleo-f446re", "nucleo-l4r5zi"}) {
    for (const int mhz : {16, 24, 50, 96}) {
      Board board = load_board(name);
      board.clock_hz = mhz * 1'000'000;
      EXPECT_EQ(MockChip(board).start()["mhz"], std::to_string(mhz)) << name;
    }
  }
}

TEST(Stm32, AFlagThatNeverRisesIsReportedAtTheRightBaudRate) {
  const MockChip f4(load_board("nucleo-f446re")), l4(load_board("nucleo-l4r5zi"));
  EXPECT_EQ(f4.start("over-drive")["problem"], "the regulator did not reach over-drive");
  EXPECT_EQ(l4.start("hsi")["problem"], "the 16 MHz oscillator did not start");
  for (const MockChip* chip : {&f4, &l4}) {
    EXPECT_EQ(chip->start("pll")["problem"], "the PLL did not lock");
    EXPECT_EQ(chip->start("switch")["problem"], "the core did not switch to the PLL");
    EXPECT_EQ(chip->start("uart")["sent"], "");
  }
}

TEST(Stm32, WhatWouldCrashTheChipIsRefused) {
  Board fast = load_board("stm32f407vet6"), hasty = fast;
  fast.clock_hz = 180'000'000;
  hasty.flash_timing.wait_states = 4;
  EXPECT_THAT([&] { open_board(fast, fs::temp_directory_path(), {}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("clock_mhz must be")));
  EXPECT_THAT([&] { open_board(hasty, fs::temp_directory_path(), {}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("wait_states is too few")));
}

}  // namespace
}  // namespace motesmith
