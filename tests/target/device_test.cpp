#include <gmock/gmock.h>

#include <future>

#include "tests/target/programs.h"

namespace motesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Measurement measure(const Program& program, const Workload& workload = one_window()) {
  return f446().measure(program.sources(), workload);
}

void expect_fault(const Program& program, const std::string& detail,
                  const Workload& workload = one_window()) {
  const Measurement result = measure(program, workload);
  EXPECT_EQ(result.outcome, Outcome::fault) << result.detail;
  EXPECT_THAT(result.detail, HasSubstr(detail));
  EXPECT_GT(result.flash_bytes, 0);
}

TEST(Device, RunsWindowsAndAStream) {
  const Measurement result = measure({}, {.windows = {words({1, 2, 3, 4}), words({-5, 6, 7, 8})},
                                          .stream = words({1, 10, 2, 20, 3, 30, 4, 40, 5, 50})});
  ASSERT_EQ(result.outcome, Outcome::ran) << result.detail;
  EXPECT_THAT(result.window_outputs, ElementsAre(words({3, 12}), words({1, 56})));
  EXPECT_THAT(result.stream_outputs, ElementsAre(words({3, 30}), words({10, 100})));
  EXPECT_EQ(result.workspace_bytes, 27);
  EXPECT_EQ(result.state_bytes, 12);
  EXPECT_EQ(result.static_bytes, 0);
  EXPECT_EQ(f446().cost_source(), "emulated");
}

// The test program gives a result at every second sample. With no flash to wait for, each `nop` is one cycle.
TEST(Device, AStrideHasEveryCallBetweenTwoResults) {
  const auto costs = [](const char* push, int samples) {
    return device_of("ispu-budget")
        .measure(Program{.push = push}.sources(), {.stream = words(std::vector<int32_t>(2 * samples))});
  };
  const char* slow = R"(__asm volatile(".rept 1000\n nop.w\n .endr");)";
  const Measurement quick = costs("", 6), padded = costs(slow, 6), unsteady = costs(slow, 3);
  EXPECT_NEAR(padded.cycles - quick.cycles, 1000, 4);
  EXPECT_NEAR(padded.stride_cycles - quick.stride_cycles, 2000, 8);
  EXPECT_EQ(unsteady.stride_cycles, unsteady.cycles);
}

// These 400 bytes of code are 50 reads of the flash, at 5 wait states each, and then stay in its cache.
TEST(Device, AStrideFindsTheCachesWarmAndTheSlowestCallDoesNot) {
  const auto costs = [](const char* push) {
    return device_of("nucleo-l4r5zi")
        .measure(Program{.push = push}.sources(), {.stream = words(std::vector<int32_t>(12))});
  };
  const Measurement quick = costs(""), padded = costs(R"(__asm volatile(".rept 100\n nop.w\n .endr");)");
  EXPECT_NEAR(padded.cycles - quick.cycles, 100 + 50 * 5, 10);
  EXPECT_NEAR(padded.stride_cycles - quick.stride_cycles, 2 * 100, 10);
}

TEST(Device, RunsAModelOfBytesWithNoStream) {
  const std::vector<TextFile> sources{{"model.h", R"(#include <stdint.h>
      #define MODEL_WORKSPACE_BYTES 8
      #define MODEL_INPUT_COUNT 5
      #define MODEL_OUTPUT_COUNT 3
      typedef uint8_t model_input_t;
      typedef int8_t model_output_t;
      model_input_t *model_input(void *workspace);
      const model_output_t *model_run(void *workspace);)"},
                                      {"model.c", R"(#include "model.h"
      model_input_t *model_input(void *workspace) { return (uint8_t *)workspace + 3; }
      const model_output_t *model_run(void *workspace) { return (int8_t *)workspace + 5; })"}};
  const Measurement result =
      f446().measure(sources, {.windows = {to_bytes(std::vector<uint8_t>{1, 2, 3, 4, 255})}});
  EXPECT_THAT(result.window_outputs, ElementsAre(to_bytes(std::vector<int8_t>{3, 4, -1})));
  EXPECT_EQ(result.state_bytes, 0);
}

TEST(Device, FloatsEqualTheHostsDownToDenormals) {
  const Program program{.run = "float *x = workspace; x[4] = x[0] / x[1]; x[5] = x[2] * x[3];"};
  const std::vector<float> x{1, 3, 1e-30F, 1e-10F};
  EXPECT_THAT(measure(program, {.windows = {to_bytes(x)}}).window_outputs,
              ElementsAre(to_bytes(std::vector<float>{x[0] / x[1], x[2] * x[3]})));
}

TEST(Device, StoresOfEveryWidthAndAlignmentLand) {
  const Program program = assembly_program(
      "ldr r1, =0x11223344; movs r2, #0; strd r2, r2, [r0, #16]; str r1, [r0, #17]; strh r1, [r0, #21];"
      "cmp r2, #0; ite eq; strbeq r1, [r0, #23]; strbne r1, [r0, #16]; bx lr");
  EXPECT_THAT(measure(program).window_outputs, ElementsAre(words({0x22334400, 0x44334411})));
}

TEST(Device, FlashIsTheModelsShareAlone) {
  const auto with_table = [](const std::string& use) {
    return Program{.run = use,
                   .kernels = "const int32_t table[1000] = {7};",
                   .declarations = "extern const int32_t table[];"};
  };
  const int64_t unused = measure(with_table("")).flash_bytes;
  EXPECT_LT(unused, 80);
  EXPECT_NEAR(measure(with_table("out[0] = table[in[0]];")).flash_bytes, unused + 4000, 24);
  const Program with_library{.run = "out[0] = (int32_t)(in[0] / (double)in[1]);"};
  EXPECT_GT(measure(with_library).flash_bytes, unused + 500);
}

TEST(Device, StaticsAreInitialisedAndCounted) {
  const Measurement result = measure({.run = "out[0] = filled[in[0]]; out[1] = zeros[in[0]];",
                                      .kernels = "int32_t filled[25] = {5, 6}, zeros[50];",
                                      .declarations = "extern int32_t filled[], zeros[];"});
  EXPECT_THAT(result.window_outputs, ElementsAre(words({6, 0})));
  EXPECT_EQ(result.static_bytes, 300);
  EXPECT_NEAR(result.flash_bytes, 180, 30);
  EXPECT_EQ(result.ram_bytes(), 27 + 300 + result.stack_bytes);
}

TEST(Device, WeightsInASectionOfTheirOwnCount) {
  const Measurement result =
      measure({.run = "out[0] = out[1] = table[in[0]];",
               .kernels = R"(__attribute__((section(".weights"))) const int32_t table[1000] = {7, 8};)",
               .declarations = "extern const int32_t table[];"});
  EXPECT_THAT(result.window_outputs, ElementsAre(words({8, 8})));
  EXPECT_NEAR(result.flash_bytes, 4080, 30);
}

TEST(Device, StackIsExactEvenWhereNothingIsWritten) {
  const auto stack_of = [](const std::string& code) {
    return measure(assembly_program(code + "; bx lr")).stack_bytes;
  };
  const int64_t caller = stack_of("nop");
  EXPECT_EQ(caller, 8);
  EXPECT_EQ(stack_of("push {r4-r6}; sub sp, #100; add sp, #100; pop {r4-r6}") - caller, 112);
  EXPECT_EQ(stack_of("vpush {d8-d9}; sub sp, #8192; subw sp, sp, #1004; addw sp, sp, #1004; add sp, #8192; "
                     "vpop {d8-d9}") -
                caller,
            9212);
  EXPECT_EQ(
      stack_of("str r4, [sp, #-8]!; sub sp, #8; add sp, #8; ldr r4, [sp], #8; push {r4}; pop {r4}") - caller,
      16);
  EXPECT_EQ(stack_of("push {r4-r11}; pop {r4-r11}; strd r4, r5, [sp, #-16]!; ldrd r4, r5, [sp], #16; push "
                     "{r4-r11}; pop {r4-r11}") -
                caller,
            32);
  EXPECT_EQ(stack_of("movs r1, #200; sub sp, sp, r1; b 1f; 1: add sp, r1") - caller, 200);
}

TEST(Device, TheWorkspaceHoldsDifferentJunkForEachWindow) {
  const Measurement result = measure({.run = ""}, {.windows = {words({0, 0, 0, 0}), words({0, 0, 0, 0})}});
  ASSERT_EQ(result.window_outputs.size(), 2);
  EXPECT_NE(result.window_outputs[0], result.window_outputs[1]);
}

TEST(Device, TheSelfTestCountsOnlyWhenAskedFor) {
  const auto run = [](int expected, bool self_test) {
    std::vector<TextFile> sources = Program{}.sources();
    sources.push_back({"model_self_test.c", R"(#include "model.h"
      int model_self_test(void *workspace) {
        for (int i = 0; i < 4; ++i) model_input(workspace)[i] = i;
        return model_run(workspace)[1] != )" + std::to_string(expected) +
                                                ";}"});
    return f446().measure(sources, {.self_test = self_test});
  };
  const Measurement with = run(6, true), without = run(6, false);
  EXPECT_TRUE(with.self_test_passed);
  EXPECT_FALSE(run(7, true).self_test_passed);
  EXPECT_FALSE(without.self_test_passed);
  EXPECT_GT(with.flash_bytes, without.flash_bytes);
  EXPECT_GT(with.stack_bytes, without.stack_bytes);
}

TEST(Device, AnImageOverALimitIsNotRun) {
  EXPECT_EQ(measure({}, {.ram_limit_bytes = 27}).outcome, Outcome::ran);
  EXPECT_EQ(measure({}, {.ram_limit_bytes = 26}).outcome, Outcome::too_large);
  const Measurement result = measure({}, {.windows = one_window().windows, .flash_limit_bytes = 10});
  EXPECT_EQ(result.outcome, Outcome::too_large);
  EXPECT_THAT(result.detail, HasSubstr("of flash, and the limit is 10 B"));
  EXPECT_TRUE(result.window_outputs.empty());
}

TEST(Device, AnImageThatOverflowsTheBoardStillHasSizes) {
  const Measurement flash = measure({.run = "out[0] = table[in[0]];",
                                     .kernels = "const char table[3000000] = {1};",
                                     .declarations = "extern const char table[];"});
  EXPECT_EQ(flash.outcome, Outcome::too_large);
  EXPECT_NEAR(flash.flash_bytes, 3000000, 100);
  const Measurement ram = measure({.workspace_bytes = 1 << 30});
  EXPECT_EQ(ram.outcome, Outcome::too_large);
  EXPECT_EQ(ram.workspace_bytes, 1 << 30);
}

TEST(Device, BadCodeIsACompileError) {
  const Measurement syntax = measure({.kernels = "int broken = ;"});
  EXPECT_EQ(syntax.outcome, Outcome::compile_error);
  EXPECT_THAT(syntax.detail, testing::StartsWith("kernels.c:2:"));
  const Measurement link = measure({.run = "absent();", .declarations = "void absent(void);"});
  EXPECT_EQ(link.outcome, Outcome::compile_error);
  EXPECT_THAT(link.detail, HasSubstr("absent"));
}

TEST(Device, WritesOutsideTheBuffersAreFaults) {
  EXPECT_EQ(measure({.run = "((char *)workspace)[26] = 1;"}).outcome, Outcome::ran);
  expect_fault({.run = "((char *)workspace)[27] = 1;"},
               "write to byte 27 of the 27-byte workspace in model_run");
  expect_fault({.run = "in[6] = 1;"}, "write to byte 24 of the 27-byte workspace");
  expect_fault({.run = "in[-1] = 1;"}, "write to byte -4 of the 27-byte workspace");
  expect_fault({.push = "((char *)state)[12] = 1;"}, "byte 12 of the 12-byte state",
               {.stream = words({1, 2})});
  expect_fault({.push = "*(int32_t *)sample = 1;"}, "8-byte sample in model_push", {.stream = words({1, 2})});
  expect_fault(assembly_program("adr r1, 1f; str r0, [r1]; bx lr; .align 2; 1: .word 0"),
               "write to flash in kernel");
}

TEST(Device, WildCodeIsAFault) {
  expect_fault(assembly_program("udf #0"), "undefined instruction in kernel");
  expect_fault(assembly_program(".inst.w 0xee300b00; bx lr"), "in kernel");  // double-precision addition
  expect_fault(assembly_program("svc #0; bx lr"), "processor exception");
  expect_fault(assembly_program("wfi; bx lr"), "processor exception");
  expect_fault(assembly_program("movs r1, #0; ldr r1, [r1]; bx lr"), "read of address 0x00000000");
  expect_fault(assembly_program("adds r0, #1; bx r0"), "in kernel");
  expect_fault(assembly_program("mvn r0, #6; bx r0"), "in kernel");
  expect_fault({.run = "out = 0;"}, "output is not in memory");
}

TEST(Device, TheStackHasJustTheRamThatIsLeft) {
  Program program = assembly_program("sub sp, #120; add sp, #120; bx lr");
  program.workspace_bytes = 128 * 1024 - 128;
  EXPECT_EQ(measure(program).ram_bytes(), 128 * 1024);
  ++program.workspace_bytes;
  expect_fault(program, "stack overflow in kernel");
  expect_fault(assembly_program("push {r4, lr}; bl kernel"), "stack overflow");
}

TEST(Device, AHangRunsOutOfCycles) {
  Workload workload = one_window();
  workload.cycle_limit = 10000;
  for (const char* loop : {"1: b 1b", "1: cmp r0, r0; it eq; beq 1b"}) {
    const Measurement result = measure(assembly_program(loop), workload);
    EXPECT_EQ(result.outcome, Outcome::out_of_cycles);
    EXPECT_EQ(result.detail, "over 10000 cycles in kernel");
    EXPECT_GT(result.cycles, 10000);
  }
}

TEST(Device, AChangedHeaderIsRecompiledOnAnyThread) {
  std::vector<std::future<Measurement>> results;
  results.reserve(4);
  for (int i = 0; i < 4; ++i) {
    const Program program{.run = "out[0] = out[1] = constant();",
                          .kernels = "int constant(void) { return VALUE; }",
                          .declarations = "int constant(void);\n#define VALUE " + std::to_string(i / 2)};
    results.push_back(std::async(std::launch::async, [program] { return measure(program); }));
  }
  for (int i = 0; i < 4; ++i)
    EXPECT_THAT(results[i].get().window_outputs, ElementsAre(words({i / 2, i / 2})));
}

}  // namespace
}  // namespace motesmith
