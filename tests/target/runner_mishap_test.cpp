// Hangs, noise, pulled cables, rivals and meters, with the real firmware under QEMU.
#include "base/cancel.h"
#include "target/runner/port_claim.h"
#include "target/serial_port.h"
#include "tests/target/bench.h"

namespace motesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::future<Measurement> start_measuring(Device& device, const Workload& workload = one_window(),
                                         const Program& program = {}) {
  return std::async(std::launch::async,
                    [&device, workload, program] { return device.measure(program.sources(), workload); });
}

// Calls `on_measure` in place of recording anything.
class ScriptedMeter : public Meter {
 public:
  explicit ScriptedMeter(std::function<void(const RunInferences&)> on_measure)
      : on_measure_(std::move(on_measure)) {}

  MeteredEnergy measure(const RunInferences& run, double inference_s, const std::stop_token&) override {
    on_measure_(run);
    return {.microjoules = 1e6 * inference_s, .inferences = 1};
  }

 private:
  std::function<void(const RunInferences&)> on_measure_;
};

TEST_F(Bench, AHangThatTheFirmwareCannotEndIsEndedByAReset) {
  const auto device = open(board());
  Workload workload = one_window();
  workload.cycle_limit = 10000;
  const Measurement hung = device->measure(assembly_program("cpsid i; 1: wfi; b 1b").sources(), workload);
  EXPECT_EQ(hung.outcome, Outcome::fault);
  EXPECT_EQ(hung.detail, "the board hung or restarted in model_run");
  EXPECT_GE(count_of("resets"), 2);
  EXPECT_THAT(device->measure(Program{}.sources(), workload).window_outputs, ElementsAre(words({3, 12})));
}

TEST_F(Bench, NoiseOnTheLineChangesNothing) {
  command({"noise", "0.004"});
  const Workload workload{.windows = std::vector(3, words({1, 2, 3, 4})),
                          .stream = words(std::vector<int32_t>(40, 7))};
  const Measurement result = open(board())->measure(Program{}.sources(), workload);
  EXPECT_THAT(result.window_outputs, testing::AllOf(testing::SizeIs(3), testing::Each(words({3, 12}))));
  EXPECT_EQ(result.stream_outputs, f446().measure(Program{}.sources(), workload).stream_outputs);
  EXPECT_GT(count_of("damaged"), 5);
}

TEST_F(Bench, WhateverIsUnpluggedPausesUntilItIsBack) {
  const auto device = open(board());
  size_t news = 0;
  for (const auto& [what, symptom] : std::map<std::string, std::string>{
           {"board", "there is no port"}, {"probe", "Error: open failed"}, {"wire", "does not answer"}}) {
    command({"unplug", what});
    auto result = start_measuring(*device, one_window(), {.workspace_bytes = 32 + static_cast<int>(news)});
    EXPECT_TRUE(is_told(news + 1));
    command({"replug"});
    EXPECT_THAT(result.get().window_outputs, ElementsAre(words({3, 12})));
    ASSERT_EQ(told().size(), news + 2);
    EXPECT_THAT(told()[news], HasSubstr(symptom));
    EXPECT_EQ(told()[news + 1], "The board mine is back.");
    news += 2;
  }
}

TEST_F(Bench, UnpluggingOrResettingInMidRunStartsTheRunAgain) {
  Board metered = board();
  int runs = 0;
  const auto meddle = [&](const RunInferences& run) {
    // A reset loses the window, so the firmware must not go on as if it had one.
    if (++runs < 3) command({runs == 1 ? "reset" : "unplug"});
    run(1);
  };
  metered.meter = [&] { return std::make_unique<ScriptedMeter>(meddle); };
  const auto device = open(metered);
  auto future = start_measuring(*device, {.windows = one_window().windows, .wants_energy = true});
  EXPECT_TRUE(is_told(1));
  command({"replug"});
  const Measurement result = future.get();
  EXPECT_EQ(result.outcome, Outcome::ran);
  EXPECT_THAT(result.window_outputs, ElementsAre(words({3, 12})));
  EXPECT_EQ(runs, 3);
  EXPECT_THAT(told(), ElementsAre(HasSubstr("has gone"), HasSubstr("is back")));
}

TEST_F(Bench, WaitingCanBeCancelled) {
  command({"unplug"});
  const auto device = open(board());
  std::stop_source stop;
  auto first = start_measuring(*device, {.cancel = stop.get_token()});
  auto second = start_measuring(*device, {.cancel = stop.get_token()});
  EXPECT_TRUE(is_told(1));
  stop.request_stop();
  EXPECT_THROW(first.get(), Cancelled);
  EXPECT_THROW(second.get(), Cancelled);
  EXPECT_EQ(told().size(), 1);
}

TEST_F(Bench, UsersTakeTurns) {
  const std::array devices{open(board()), open(board())};
  std::vector<std::future<Measurement>> results;
  results.reserve(3);
  {
    const PortClaim rival(fs::canonical(folder / "port"));
    for (int i = 0; i < 3; ++i) {
      results.push_back(start_measuring(*devices[i % 2], one_window(),
                                        {.run = "out[0] = out[1] = " + std::to_string(i) + ";"}));
    }
    EXPECT_TRUE(is_told(2));
    EXPECT_EQ(count_of("flashes"), 0);
  }
  for (int i = 0; i < 3; ++i) EXPECT_THAT(results[i].get().window_outputs, ElementsAre(words({i, i})));
  EXPECT_THAT(told(), testing::Each(HasSubstr("is in use")));
}

TEST_F(Bench, AMeterIsOpenedFirstAndStaysOpen) {
  command({"unplug"});
  Board metered = board();
  int openings = 0;
  metered.meter = [&] {
    if (++openings == 1) throw Disconnected("no meter");
    command({"replug"});  // it is the board's supply
    return std::make_unique<ScriptedMeter>([](const RunInferences& run) { run(2); });
  };
  const auto device = open(metered);
  const Measurement plain = device->measure(Program{}.sources(), one_window());
  EXPECT_FALSE(plain.energy);
  EXPECT_GT(plain.cycles, 0);
  const Measurement priced =
      device->measure(Program{}.sources(), {.windows = one_window().windows, .wants_energy = true});
  EXPECT_TRUE(priced.energy);
  EXPECT_NEAR(priced.energy.value_or(MeteredEnergy{}).microjoules, 1e6 * metered.seconds(plain.cycles), 0.2);
  EXPECT_EQ(openings, 2);
  EXPECT_THAT(told(), ElementsAre(HasSubstr("no meter"), HasSubstr("is back")));
}

TEST_F(Bench, TheMarkerIsHighForEachInferenceWithIdlingAround) {
  // QEMU has no pins, so these functions keep a diary beyond the runner's RAM, and the model faults unless it
  // is right.
  write_file(folder / "diary.c", R"(#define MOTESMITH_STM32F446
    #define motesmith_board_mark unused_mark
    #define motesmith_board_receive stm32_receive
    #include "f4.c"
    #undef motesmith_board_mark
    #undef motesmith_board_receive
    #define DIARY ((volatile int *)0x20010000)
    void motesmith_board_mark(int high) { DIARY[0] = high; DIARY[1] += high && DIARY[2]; DIARY[2] = 0; }
    int motesmith_board_receive(void) { DIARY[2] = !DIARY[0]; return stm32_receive(); })");
  Board metered = board("support = \"diary.c\"\nram = \"64KiB\"");
  metered.meter = [] { return std::make_unique<ScriptedMeter>([](const RunInferences& run) { run(3); }); };
  const auto trapping_at = [&](int pulses) {
    const Program program{
        .run = "volatile int *diary = (int *)0x20010000; if (in[0]++ == 1 && diary[0] && diary[1] == " +
               std::to_string(pulses) + ") __builtin_trap();"};
    return open(metered)
        ->measure(program.sources(), {.windows = one_window().windows, .wants_energy = true})
        .outcome;
  };
  EXPECT_EQ(trapping_at(3), Outcome::fault);
  EXPECT_EQ(trapping_at(4), Outcome::ran);
}

}  // namespace
}  // namespace motesmith
