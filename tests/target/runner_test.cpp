// What the real firmware makes of programs, under QEMU.
#include <numeric>

#include "base/error.h"
#include "target/serial_port.h"
#include "tests/target/bench.h"

namespace motesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<int32_t> counting(int count) {
  std::vector<int32_t> values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

void expect_as_emulated(Device& device, const std::vector<TextFile>& sources, const Workload& workload) {
  const Measurement real = device.measure(sources, workload), emulated = f446().measure(sources, workload);
  ASSERT_EQ(real.outcome, Outcome::ran) << real.detail;
  EXPECT_EQ(real.window_outputs, emulated.window_outputs);
  EXPECT_EQ(real.stream_outputs, emulated.stream_outputs);
  EXPECT_EQ(real.self_test_passed, emulated.self_test_passed);
  EXPECT_EQ(real.flash_bytes, emulated.flash_bytes);
  EXPECT_EQ(real.static_bytes, emulated.static_bytes);
  EXPECT_EQ(real.workspace_bytes, emulated.workspace_bytes);
  EXPECT_EQ(real.state_bytes, emulated.state_bytes);
  EXPECT_EQ(real.stack_bytes, emulated.stack_bytes);
  EXPECT_GT(real.cycles, 0);
}

// A window of `bytes` bytes, which comes back with 1 added to each.
std::vector<TextFile> echo_program(int bytes, int workspace_bytes) {
  return {{"model.h", "#include <stdint.h>\n#define MODEL_INPUT_COUNT " + std::to_string(bytes) +
                          "\n#define MODEL_WORKSPACE_BYTES " + std::to_string(workspace_bytes) + R"(
      #define MODEL_OUTPUT_COUNT MODEL_INPUT_COUNT
      #define MODEL_OUTPUT_SCALE 0.25f
      #define MODEL_OUTPUT_ZERO_POINT (-2)
      typedef int8_t model_input_t, model_output_t;
      model_input_t *model_input(void *workspace);
      const model_output_t *model_run(void *workspace);)"},
          {"model.c", R"(#include "model.h"
      model_input_t *model_input(void *workspace) { return (int8_t *)workspace + 3; }
      const model_output_t *model_run(void *workspace) {
        for (int i = 0; i < MODEL_INPUT_COUNT; ++i) ++model_input(workspace)[i];
        return model_input(workspace);
      })"}};
}

TEST_F(Bench, AWholeWorkloadGivesWhatTheEmulatorDoes) {
  const Program program{
      .run =
          "float *x = workspace; out[0] = deep(in[0]) + filled[1] + zeros[1]++; x[5] = in[2] / (float)in[3];",
      .kernels = R"(int32_t filled[3] = {5, 6}, zeros[4];
                          int deep(int x) { volatile int pad[50]; for (int i = 0; i < 50; ++i) pad[i] = x; return pad[7]; })",
      .declarations = "extern int32_t filled[], zeros[]; int deep(int x);"};
  std::vector<TextFile> sources = program.sources();
  sources[0].text +=
      "#define MODEL_FIX_COUNT 3\nconst model_output_t *model_fix(model_state_t *, void *, const float *);\n";
  sources[1].text += R"(int model_self_test(void *workspace) { return 0; }
    const model_output_t *model_fix(model_state_t *state, void *workspace, const float *fix) {
      state->sums[0] *= fix[2];
      return fix[0] ? state->sums : 0;
    })";
  const auto fix = [](int after, float first) {
    return TimedFix{after, to_bytes(std::vector<float>{first, 0, -2})};
  };
  const auto device = open(board());
  expect_as_emulated(*device, sources,
                     {.windows = {words({1, 2, 3, 4}), words({-5, 6, 1, 3})},
                      .stream = words(counting(90)),
                      .self_test = true,
                      .fixes = {fix(0, 1), fix(3, 0), fix(3, 1), fix(45, 1), fix(46, 1)}});
  EXPECT_EQ(device->cost_source(), "measured");
  EXPECT_THAT(told(), ElementsAre());
}

TEST_F(Bench, AWindowWithNoRoomForACopyIsLoadedInPlace) {
  expect_as_emulated(*open(board("ram = \"6KiB\"")), echo_program(400, 3000),
                     {.windows = {to_bytes(counting(100))}});
}

TEST_F(Bench, CyclesAreCountedBeyondTheCountersPeriod) {
  const auto device = open(board());
  const auto sources = assembly_program("ldr r1, [r0]; 1: subs r1, #1; bne 1b; bx lr").sources();
  // QEMU's clock ticks 168 times in a microsecond, and the bench runs 125 instructions in one.
  for (const int turns : {1000, 15'000'000}) {
    EXPECT_NEAR(device->measure(sources, one_window(turns)).cycles, 2 * turns * 168.0 / 125, 150);
  }
  EXPECT_EQ(count_of("flashes"), 1);
}

TEST_F(Bench, BadProgramsAreOutcomesAndLeaveTheBoardUsable) {
  const auto device = open(board());
  const std::vector<std::pair<Program, std::string>> faults{
      {assembly_program("udf #0"), "undefined instruction in kernel"},
      {assembly_program("mov r1, #0x30000000; ldr r1, [r1]; bx lr"), "bus error in kernel"},
      {assembly_program("push {r4, lr}; bl kernel"), "stack overflow in model_run"},
      {{.run = "((char *)workspace)[27] = 1;"}, "write past the workspace in model_run"},
      {{.run = "out = 0;"}, "the model's output is not in memory in model_run"}};
  for (const auto& [program, detail] : faults) {
    const Measurement result = device->measure(program.sources(), one_window());
    EXPECT_EQ(result.outcome, Outcome::fault);
    EXPECT_EQ(result.detail, detail);
    EXPECT_GT(result.flash_bytes, 0);
  }
  Workload limited = one_window();
  limited.cycle_limit = 10000;
  const Measurement endless = device->measure(assembly_program("1: b 1b").sources(), limited);
  EXPECT_EQ(endless.outcome, Outcome::out_of_cycles);
  EXPECT_EQ(endless.detail, "over 10000 cycles in kernel");
  EXPECT_GT(endless.cycles, 10000);
  EXPECT_THAT(device->measure(Program{}.sources(), limited).window_outputs, ElementsAre(words({3, 12})));
  EXPECT_THAT(told(), ElementsAre());
}

TEST_F(Bench, WhatCannotRunIsNeverFlashed) {
  const auto device = open(board());
  EXPECT_EQ(device->measure(Program{.kernels = "int broken = ;"}.sources(), {}).outcome,
            Outcome::compile_error);
  EXPECT_EQ(device->measure(Program{}.sources(), {.ram_limit_bytes = 26}).outcome, Outcome::too_large);
  const Measurement crowded = device->measure(Program{.workspace_bytes = 127 * 1024}.sources(), {});
  EXPECT_EQ(crowded.outcome, Outcome::too_large);
  EXPECT_THAT(crowded.detail, HasSubstr("beside the runner's firmware"));
  EXPECT_EQ(crowded.workspace_bytes, 127 * 1024);
  EXPECT_EQ(count_of("flashes"), 0);
}

TEST_F(Bench, APllThatDoesNotLockGivesNoFigures) {
  write_file(folder / "fast.toml", "base = \"nucleo-f446re\"\nrunner.port = \"po*\"\n");
  EXPECT_THAT([&] { open(load_board(folder / "fast.toml"))->measure(Program{}.sources(), one_window()); },
              ThrowsMessage<InputError>(HasSubstr("the PLL did not lock")));
}

TEST_F(Bench, ItAnswersMlperfTinysCommands) {
  open(board())->measure(echo_program(9, 16), {});
  command({"reset"});
  SerialPort port(folder / "port", 115200);
  const auto ask = [&](const std::string& text) {
    port.write(text, 30);
    std::string reply;
    eventually([&] { return (reply += port.read(0)).ends_with("m-ready\r\n"); });
    return reply;
  };
  EXPECT_EQ(ask(""), "m-init-done\r\nm-ready\r\n");
  EXPECT_EQ(ask("name%"), "m-name-dut-[motesmith]\r\nm-ready\r\n");
  EXPECT_THAT(ask("profile%"),
              testing::MatchesRegex("m-profile-\\[.+\\]\r\nm-model-\\[.+\\]\r\nm-ready\r\n"));
  EXPECT_THAT(ask("timestamp%"), testing::MatchesRegex("m-lap-us-[0-9]+\r\nm-ready\r\n"));
  EXPECT_EQ(ask("db load 9%"), "m-[Expecting 9 bytes]\r\nm-ready\r\n");
  EXPECT_EQ(ask("db 00010203%"), "m-ready\r\n");
  for (const char* bad : {"infer%", "db 0%", "db zz%", "db load 0%", "db load 99999%", "infer 0%", "push%"}) {
    EXPECT_THAT(ask(bad), testing::StartsWith("e-[")) << bad;
  }
  EXPECT_EQ(ask("db F0fd067e80%"), "m-load-done\r\nm-ready\r\n");
  EXPECT_EQ(ask("db print%"), "m-buffer-00-01-02-03-f0-fd-06-7e\r\nm-buffer-80\r\nm-ready\r\n");
  const std::string results =
      "m-results-[0.750000,1.000000,1.250000,1.500000,-3.250000,0.000000,2.250000,32.250000,-31.250000]\r\nm-"
      "ready\r\n";
  const std::string inferred = ask("infer 3 2%");
  EXPECT_THAT(inferred, testing::ContainsRegex("^m-warmup-start-2\r\nm-warmup-done\r\nm-infer-start-3\r\n"
                                               "(m-lap-us-[0-9]+\r\n){2}m-infer-done\r\nm-results"));
  EXPECT_THAT(inferred, testing::EndsWith(results));
  EXPECT_EQ(ask("results%"), results);
  EXPECT_EQ(ask("dance%"), "e-[Unknown command: dance]\r\nm-ready\r\n");
}

TEST_F(Bench, AnotherBoardNeedsThreeFunctions) {
  write_file(folder / "usart.h", "#define USART ((volatile uint32_t *)0x40004400)\n");
  write_file(folder / "mine.c", R"(#include "usart.h"
    static volatile char history[3000]; /* more than the runner's usual share of RAM */
    const char *motesmith_board_start(void) { USART[3] = 0x200C; return 0; }
    void motesmith_board_send(uint8_t byte) { USART[1] = history[2999] = byte; }
    int motesmith_board_receive(void) { return USART[0] & 0x20 ? (int)USART[1] : -1; })");
  // An M0+ build runs on QEMU's M4.
  write_file(folder / "other.toml", R"(base = "rp2040"
    runner = { flasher = "pyocd", target = "stm32f446retx", port = "port", support = "mine.c", ram = "64KiB" })");
  const auto device = open(load_board(folder / "other.toml"));
  for (const int first : {1, 2}) {
    EXPECT_THAT(device->measure(Program{}.sources(), one_window(first)).window_outputs,
                ElementsAre(words({first + 2, 12})));
  }
  EXPECT_EQ(device->measure(assembly_program("udf #0").sources(), one_window()).detail,
            "processor exception in kernel");

  write_file(folder / "mine.c", "const char *motesmith_board_start(void) { return 0; }");
  EXPECT_THAT([&] { open(load_board(folder / "other.toml")); },
              ThrowsMessage<InputError>(HasSubstr("motesmith_board_send")));
}

}  // namespace
}  // namespace motesmith
